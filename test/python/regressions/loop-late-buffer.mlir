// %a enters the carried slot only in the third iteration, and the fourth reads what that wrote.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k9 = arith.constant 9 : i32
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %o = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k2 : i32) outs(%o : memref<4xi32>)
  %c = memref.alloc() : memref<4xi32>
  memref.copy %a, %c : memref<4xi32> to memref<4xi32>
  %r:2 = scf.for %i = %c0 to %c5 step %c1 iter_args(%cur = %o, %warm = %false) -> (memref<4xi32>, i1) {
    %v1 = memref.load %c[%c0] : memref<4xi32>
  vector.print %v1 : i32
    memref.store %k9, %cur[%c0] : memref<4xi32>
    %next = arith.select %warm, %a, %cur : memref<4xi32>
    scf.yield %next, %true : memref<4xi32>, i1
  }
  memref.dealloc %c : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %o : memref<4xi32>
  return
}
