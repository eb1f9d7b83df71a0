// Each iteration transposes the carried view, whose strides stay as unknown.
!strided = memref<2x2xi32, strided<[?, ?], offset: ?>>
func.func @turn(%m: !strided, %n: index) -> !strided {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%v = %m) -> !strided {
    %t = memref.transpose %v (i, j) -> (j, i) : !strided to !strided
    scf.yield %t : !strided
  }
  return %r : !strided
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<2x2xi32>)
  memref.store %k7, %a[%c0, %c1] : memref<2x2xi32>
  %d = memref.cast %a : memref<2x2xi32> to !strided
  %r = func.call @turn(%d, %c1) : (!strided, index) -> !strided
  %x = memref.load %r[%c1, %c0] : !strided
  vector.print %x : i32
  memref.dealloc %a : memref<2x2xi32>
  return
}
