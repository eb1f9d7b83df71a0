// The rotated argument is written in the third iteration, and read in the fourth.
func.func @f(%in: memref<4xi32>, %out: memref<4xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k9 = arith.constant 9 : i32
  %x = memref.alloca() : memref<4xi32>
  %y = memref.alloca() : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  memref.copy %in, %c : memref<4xi32> to memref<4xi32>
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %x, %q = %y, %t = %out) -> (memref<4xi32>, memref<4xi32>, memref<4xi32>) {
    %v1 = memref.load %c[%c0] : memref<4xi32>
  vector.print %v1 : i32
    memref.store %k9, %p[%c0] : memref<4xi32>
    scf.yield %q, %t, %p : memref<4xi32>, memref<4xi32>, memref<4xi32>
  }
  memref.dealloc %c : memref<4xi32>
  return
}
func.func @main() {
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  call @f(%a, %a, %c4) : (memref<4xi32>, memref<4xi32>, index) -> ()
  memref.dealloc %a : memref<4xi32>
  return
}
