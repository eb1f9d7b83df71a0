// The flag toggles, and the fourth iteration frees what the third made.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %true = arith.constant true
  %false = arith.constant false
  %o = memref.alloca() : memref<4xi32>
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%cur = %o, %own = %false) -> (memref<4xi32>, i1) {
    %n = scf.if %own -> memref<4xi32> {
      %v1 = memref.load %cur[%c0] : memref<4xi32>
  vector.print %v1 : i32
      memref.dealloc %cur : memref<4xi32>
      scf.yield %o : memref<4xi32>
    } else {
      %x = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%x : memref<4xi32>)
      scf.yield %x : memref<4xi32>
    }
    %f = arith.xori %own, %true : i1
    scf.yield %n, %f : memref<4xi32>, i1
  }
  return
}
