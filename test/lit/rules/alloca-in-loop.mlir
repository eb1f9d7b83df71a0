// RUN: %check-rules %s --unsafe-fixes --ignore=dead-write | FileCheck %s

func.func private @consume(%m: memref<1024xi32>) {
  return
}
func.func @run() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 100000 : index
  %v = arith.constant 3 : i32
  scf.for %i = %c0 to %n step %c1 {
    %tile = memref.alloca() : memref<1024xi32> // warning: alloca-in-loop
    memref.store %v, %tile[%c0] : memref<1024xi32>
    func.call @consume(%tile) : (memref<1024xi32>) -> ()
  }
  return
}
// CHECK-LABEL: @run
// CHECK: memref.alloca
// CHECK-NEXT: scf.for

func.func private @use(memref<?xf32>)
func.func @given_back(%n: index) {
  affine.for %i = 0 to 100 {
    memref.alloca_scope {
      %scoped = memref.alloca(%n) : memref<?xf32>
      func.call @use(%scoped) : (memref<?xf32>) -> ()
    }
  }
  affine.for %i = 0 to 1 {
    %once = memref.alloca(%n) : memref<?xf32>
    func.call @use(%once) : (memref<?xf32>) -> ()
  }
  return
}

// CHECK-LABEL: @dynamic
// CHECK: memref.alloc(%i)
// CHECK: memref.dealloc
func.func @dynamic() {
  affine.for %i = 0 to 100 {
    %row = memref.alloca(%i) : memref<?xf32> // warning: alloca-in-loop
    func.call @use(%row) : (memref<?xf32>) -> ()
  }
  return
}
