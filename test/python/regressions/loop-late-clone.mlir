// The clone reaches the carried slot only in a late iteration.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k5 = arith.constant 5 : i32
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k2 : i32) outs(%b : memref<4xi32>)
  %r:2 = scf.for %i = %c0 to %c6 step %c1 iter_args(%cur = %b, %warm = %false) -> (memref<4xi32>, i1) {
    scf.if %warm {
      %c = bufferization.clone %cur : memref<4xi32> to memref<4xi32>
      %v1 = memref.load %c[%c0] : memref<4xi32>
  vector.print %v1 : i32
      memref.store %k5, %c[%c0] : memref<4xi32>
      memref.dealloc %c : memref<4xi32>
    }
    %next = arith.select %warm, %a, %cur : memref<4xi32>
    scf.yield %next, %true : memref<4xi32>, i1
  }
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return
}
