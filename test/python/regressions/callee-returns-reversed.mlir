// The callee returns its argument backwards, so the load at [0] reads the store at [3].
func.func @reverse(%m: memref<4xi32, strided<[?], offset: ?>>) -> memref<4xi32, strided<[?], offset: ?>> {
  %r = memref.subview %m[3] [4] [-1] : memref<4xi32, strided<[?], offset: ?>> to memref<4xi32, strided<[?], offset: ?>>
  return %r : memref<4xi32, strided<[?], offset: ?>>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  memref.store %k7, %a[%c3] : memref<4xi32>
  %d = memref.cast %a : memref<4xi32> to memref<4xi32, strided<[?], offset: ?>>
  %r = func.call @reverse(%d) : (memref<4xi32, strided<[?], offset: ?>>) -> memref<4xi32, strided<[?], offset: ?>>
  %x = memref.load %r[%c0] : memref<4xi32, strided<[?], offset: ?>>
  vector.print %x : i32
  memref.dealloc %a : memref<4xi32>
  return
}
