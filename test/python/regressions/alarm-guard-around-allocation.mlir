// Only the iterations that read what was written come to the load.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : index
  %k2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k1, %t[%c0] : memref<4xi32>
    memref.store %k2, %t[%c1] : memref<4xi32>
    %in = arith.cmpi ult, %i, %c2 : index
    scf.if %in {
      %v = memref.load %t[%i] : memref<4xi32>
      vector.print %v : i32
    }
    memref.dealloc %t : memref<4xi32>
  }
  return
}

