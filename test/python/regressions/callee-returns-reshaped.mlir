// The callee returns its argument as 3x2, so the load at [1, 0] reads the store at [0, 2].
func.func @reshape(%m: memref<?x?xi32>, %shape: memref<2xindex>) -> memref<?x?xi32> {
  %r = memref.reshape %m(%shape) : (memref<?x?xi32>, memref<2xindex>) -> memref<?x?xi32>
  return %r : memref<?x?xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %shape = memref.alloca() : memref<2xindex>
  memref.store %c3, %shape[%c0] : memref<2xindex>
  memref.store %c2, %shape[%c1] : memref<2xindex>
  %a = memref.alloc() : memref<2x3xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<2x3xi32>)
  memref.store %k7, %a[%c0, %c2] : memref<2x3xi32>
  %d = memref.cast %a : memref<2x3xi32> to memref<?x?xi32>
  %r = func.call @reshape(%d, %shape) : (memref<?x?xi32>, memref<2xindex>) -> memref<?x?xi32>
  %x = memref.load %r[%c1, %c0] : memref<?x?xi32>
  vector.print %x : i32
  memref.dealloc %a : memref<2x3xi32>
  return
}
