// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

!half = memref<640x1024xi8>
func.func private @use(!half)

// CHECK-LABEL: @together
// CHECK: %b = memref.alloc()
// CHECK: memref.dealloc %b
func.func @together() {
  %a = memref.alloca() : !half
  %b = memref.alloca() : !half // warning: large-alloca
  call @use(%a) : (!half) -> ()
  call @use(%b) : (!half) -> ()
  return
}

func.func @either(%p: i1) {
  scf.if %p {
    %a = memref.alloca() : !half
    func.call @use(%a) : (!half) -> ()
  } else {
    %b = memref.alloca() : !half
    func.call @use(%b) : (!half) -> ()
  }
  return
}
