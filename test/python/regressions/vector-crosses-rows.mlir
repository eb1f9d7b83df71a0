// The vector runs into the next row of the packed clone.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<2x4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<2x4xi32>)
  memref.store %k7, %a[%c1, %c0] : memref<2x4xi32>
  %s = memref.subview %a[0, 0] [2, 2] [1, 1] : memref<2x4xi32> to memref<2x2xi32, strided<[4, 1]>>
  %d = memref.cast %s : memref<2x2xi32, strided<[4, 1]>> to memref<2x2xi32, strided<[?, 1]>>
  %c = bufferization.clone %d : memref<2x2xi32, strided<[?, 1]>> to memref<2x2xi32, strided<[?, 1]>>
  %v = vector.load %c[%c0, %c0] : memref<2x2xi32, strided<[?, 1]>>, vector<4xi32>
  vector.print %v : vector<4xi32>
  memref.dealloc %c : memref<2x2xi32, strided<[?, 1]>>
  memref.dealloc %a : memref<2x4xi32>
  return
}
