// Only the temporary is aligned for its vector elements.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %raw = memref.alloc() : memref<256xi8>
  %z = arith.constant 1 : i8
  linalg.fill ins(%z : i8) outs(%raw : memref<256xi8>)
  %s = memref.view %raw[%c4][] : memref<256xi8> to memref<2xvector<4xi32>>
  %t = memref.alloc() : memref<2xvector<4xi32>>
  memref.copy %s, %t : memref<2xvector<4xi32>> to memref<2xvector<4xi32>>
  %v = memref.load %t[%c0] : memref<2xvector<4xi32>>
  %w = arith.addi %v, %v : vector<4xi32>
  vector.print %w : vector<4xi32>
  memref.dealloc %t : memref<2xvector<4xi32>>
  memref.dealloc %raw : memref<256xi8>
  return
}
