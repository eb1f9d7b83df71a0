// The loop frees %big before it allocates %t, so %t above the loop doubles the peak.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %true = arith.constant true
  %false = arith.constant false
  %big = memref.alloc() : memref<64xi32>
  memref.store %k1, %big[%c0] : memref<64xi32>
  %x = memref.load %big[%c0] : memref<64xi32>
  vector.print %x : i32
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%own = %true) -> (i1) {
    scf.if %own {
      memref.dealloc %big : memref<64xi32>
    }
    %t = memref.alloc() : memref<64xi32>
    memref.store %k9, %t[%c0] : memref<64xi32>
  %tv = memref.load %t[%c0] : memref<64xi32>
  vector.print %tv : i32
  memref.dealloc %t : memref<64xi32>
    scf.yield %false : i1
  }
  return
}
