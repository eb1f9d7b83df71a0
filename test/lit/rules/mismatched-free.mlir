// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

func.func private @use(memref<40xf32>)
func.func @offloaded() {
  %dev = gpu.alloc host_shared () : memref<40xf32>
  call @use(%dev) : (memref<40xf32>) -> ()
  memref.dealloc %dev : memref<40xf32> // warning: mismatched-free
  gpu.dealloc %dev : memref<40xf32> // error: double-free
  return
}
// CHECK-NOT: memref.dealloc
// CHECK: gpu.dealloc

func.func @partners() {
  %dev = gpu.alloc () : memref<40xf32>
  call @use(%dev) : (memref<40xf32>) -> ()
  gpu.dealloc %dev : memref<40xf32>
  return
}
