// The carried view slides on after iteration 3.
!V = memref<1xi32, strided<[1], offset: ?>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloca() : memref<8xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<8xi32>)
  %s = memref.alloca() : memref<1xi32>
  memref.store %k7, %s[%c0] : memref<1xi32>
  %head = memref.subview %a[0] [3] [1] : memref<8xi32> to memref<3xi32, strided<[1]>>
  %all = memref.cast %a : memref<8xi32> to memref<?xi32, strided<[1], offset: ?>>
  %r = scf.for %i = %c0 to %c5 step %c1 iter_args(%rest = %all) -> memref<?xi32, strided<[1], offset: ?>> {
    %one = memref.subview %rest[0] [1] [1] : memref<?xi32, strided<[1], offset: ?>> to !V
    memref.copy %s, %one : memref<1xi32> to !V
    linalg.fill ins(%k2 : i32) outs(%head : memref<3xi32, strided<[1]>>)
    %n = arith.subi %c7, %i : index
    %next = memref.subview %rest[1] [%n] [1] : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32, strided<[1], offset: ?>>
    scf.yield %next : memref<?xi32, strided<[1], offset: ?>>
  }
  %v = memref.load %a[%c4] : memref<8xi32>
  vector.print %v : i32
  return
}
