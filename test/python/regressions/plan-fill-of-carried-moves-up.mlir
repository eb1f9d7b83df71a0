// The first use of %new's range is a fill of the carried %old, which is %init at first and is read by the producer.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %true = arith.constant true
  %false = arith.constant false
  %init = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k9 : i32) outs(%init : memref<4xi32>)
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %own = %false) -> (memref<4xi32>, i1) {
    %new = memref.alloc() : memref<4xi32>
    %t = memref.alloc() : memref<2xi32>
    %h = memref.subview %init[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
    linalg.add ins(%h, %h : memref<2xi32, strided<[1]>>, memref<2xi32, strided<[1]>>) outs(%t : memref<2xi32>)
    linalg.fill ins(%k1 : i32) outs(%old : memref<4xi32>)
    %s = memref.subview %new[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
    memref.copy %t, %s : memref<2xi32> to memref<2xi32, strided<[1]>>
    memref.dealloc %t : memref<2xi32>
    %v1 = memref.load %new[%c0] : memref<4xi32>
  vector.print %v1 : i32
    %v2 = memref.load %old[%c0] : memref<4xi32>
  vector.print %v2 : i32
    scf.if %own {
      memref.dealloc %old : memref<4xi32>
    }
    scf.yield %new, %true : memref<4xi32>, i1
  }
  %v3 = memref.load %r#0[%c0] : memref<4xi32>
  vector.print %v3 : i32
  memref.dealloc %r#0 : memref<4xi32>
  memref.dealloc %init : memref<4xi32>
  return
}
