// The callee returns its argument transposed, so the load reads the element that was stored.
!v = memref<2x2xi32, strided<[?, ?], offset: ?>>
func.func @t(%m: !v) -> !v {
  %r = memref.transpose %m (i, j) -> (j, i) : !v to !v
  return %r : !v
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<2x2xi32>
  memref.store %k7, %a[%c0, %c1] : memref<2x2xi32>
  %d = memref.cast %a : memref<2x2xi32> to !v
  %r = func.call @t(%d) : (!v) -> !v
  %x = memref.load %r[%c1, %c0] : !v
  vector.print %x : i32
  memref.dealloc %a : memref<2x2xi32>
  return
}
