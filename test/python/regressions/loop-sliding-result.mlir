// The loop's result is at offset 5.
!D = memref<?xi32, strided<[1], offset: ?>>
!V = memref<1xi32, strided<[1], offset: ?>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloca() : memref<8xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<8xi32>)
  %s = memref.alloca() : memref<1xi32>
  memref.store %k7, %s[%c0] : memref<1xi32>
  %all = memref.cast %a : memref<8xi32> to !D
  %r = scf.for %i = %c0 to %c5 step %c1 iter_args(%rest = %all) -> !D {
    %n = arith.subi %c7, %i : index
    %next = memref.subview %rest[1] [%n] [1] : !D to !D
    scf.yield %next : !D
  }
  %one = memref.subview %r[0] [1] [1] : !D to !V
  memref.copy %s, %one : memref<1xi32> to !V
  memref.store %k2, %a[%c3] : memref<8xi32>
  %v = memref.load %a[%c5] : memref<8xi32>
  vector.print %v : i32
  return
}
