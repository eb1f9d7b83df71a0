// The clone is aligned, and its source is not.
func.func @mk() -> memref<16xi8> {
  %c1 = arith.constant 1 : index
  %raw = memref.alloc() : memref<32xi8>
  %z = arith.constant 1 : i8
  linalg.fill ins(%z : i8) outs(%raw : memref<32xi8>)
  %s = memref.view %raw[%c1][] : memref<32xi8> to memref<16xi8>
  return %s : memref<16xi8>
}
func.func @f() -> memref<16xi8> {
  %s = call @mk() : () -> memref<16xi8>
  %c = bufferization.clone %s : memref<16xi8> to memref<16xi8>
  memref.dealloc %s : memref<16xi8>
  return %c : memref<16xi8>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %s = call @f() : () -> memref<16xi8>
  %w = memref.view %s[%c0][] : memref<16xi8> to memref<1xvector<4xi32>>
  %v = memref.load %w[%c0] : memref<1xvector<4xi32>>
  vector.print %v : vector<4xi32>
  memref.dealloc %s : memref<16xi8>
  return
}
