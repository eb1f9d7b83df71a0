// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

!row = memref<4xf32>
memref.global "private" @table : !row = dense<1.0>
func.func private @get_table() -> !row {
  %table = memref.get_global @table : !row
  return %table : !row
}
func.func private @release(%m: !row) {
  memref.dealloc %m : !row
  return
}

// CHECK-LABEL: @not_on_the_heap
// CHECK-NOT: memref.dealloc
// CHECK: call @release
func.func @not_on_the_heap() {
  %stack = memref.alloca() : !row
  %global = memref.get_global @table : !row
  %returned = call @get_table() : () -> !row
  memref.dealloc %stack : !row // error: invalid-free
  memref.dealloc %global : !row // error: invalid-free
  memref.dealloc %returned : !row // error: invalid-free
  call @release(%stack) : (!row) -> () // error: invalid-free
  return
}

// CHECK-LABEL: @sometimes
// CHECK: memref.dealloc %m
func.func @sometimes(%heap: !row, %p: i1) {
  %stack = memref.alloca() : !row
  %m = arith.select %p, %stack, %heap : !row
  memref.dealloc %m : !row // warning: invalid-free
  return
}

func.func @only_when_on_the_heap(%heap: !row, %p: i1) {
  %stack = memref.alloca() : !row
  %m = arith.select %p, %heap, %stack : !row
  bufferization.dealloc (%m : !row) if (%p)
  return
}

func.func @flag_from_memory(%heap: !row, %p: i1) {
  %stack = memref.alloca() : !row
  %slot = memref.alloca() : memref<i1>
  memref.store %p, %slot[] : memref<i1>
  %m = arith.select %p, %heap, %stack : !row
  %owned = memref.load %slot[] : memref<i1>
  scf.if %owned {
    memref.dealloc %m : !row
  }
  return
}
