// The callee returns its argument or the transpose, whose strides are as unknown.
!strided = memref<2x2xi32, strided<[?, ?], offset: ?>>
func.func @turn(%m: !strided, %keeps: i1) -> !strided {
  %t = memref.transpose %m (i, j) -> (j, i) : !strided to !strided
  %r = arith.select %keeps, %m, %t : !strided
  return %r : !strided
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %false = arith.constant false
  %a = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<2x2xi32>)
  memref.store %k7, %a[%c0, %c1] : memref<2x2xi32>
  %d = memref.cast %a : memref<2x2xi32> to !strided
  %r = func.call @turn(%d, %false) : (!strided, i1) -> !strided
  %x = memref.load %r[%c1, %c0] : !strided
  vector.print %x : i32
  memref.dealloc %a : memref<2x2xi32>
  return
}
