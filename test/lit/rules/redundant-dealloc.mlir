// RUN: %check-rules %s | FileCheck %s

!row = memref<4xf32>

// CHECK-LABEL: @never_frees
// CHECK-NOT: bufferization.dealloc
// CHECK: return
func.func @never_frees(%m: !row) {
  %no = arith.constant false
  bufferization.dealloc (%m : !row) if (%no) // warning: redundant-dealloc
  bufferization.dealloc // warning: redundant-dealloc
  return
}

// CHECK-LABEL: @listed_twice
// CHECK: %[[EITHER:.*]] = arith.ori %p, %q
// CHECK: bufferization.dealloc (%m : {{.*}}) if (%[[EITHER]])
func.func @listed_twice(%m: !row, %p: i1, %q: i1) {
  %loose = memref.cast %m : !row to memref<?xf32>
  bufferization.dealloc (%m, %loose : !row, memref<?xf32>) if (%p, %q) // warning: redundant-dealloc
  return
}

// CHECK-LABEL: @retained
// CHECK-NEXT: return %p
func.func @retained(%m: !row, %p: i1) -> i1 {
  %owns = bufferization.dealloc (%m : !row) if (%p) retain (%m : !row) // warning: redundant-dealloc
  return %owns : i1
}

// CHECK-LABEL: @retained_among_others
// CHECK: %owns = bufferization.dealloc (%other : {{.*}}) if (%q) retain (%m
// CHECK: %[[EITHER:.*]] = arith.ori %owns, %p
// CHECK: return %[[EITHER]]
func.func @retained_among_others(%m: !row, %other: !row, %p: i1, %q: i1) -> i1 {
  %owns = bufferization.dealloc (%m, %other : !row, !row) if (%p, %q) retain (%m : !row) // warning: redundant-dealloc
  return %owns : i1
}

// CHECK-LABEL: @nothing_listed
// CHECK: %[[NO:.*]] = arith.constant false
// CHECK: return %[[NO]]
func.func @nothing_listed(%m: !row) -> i1 {
  %owns = bufferization.dealloc retain (%m : !row) // warning: redundant-dealloc
  return %owns : i1
}

// The second result depends on whether the arguments alias.
func.func @may_alias_another(%m: !row, %other: !row, %p: i1) -> i1 {
  %owns:2 = bufferization.dealloc (%m : !row) if (%p) retain (%m, %other : !row, !row)
  return %owns#1 : i1
}

func.func @two_buffers(%a: !row, %b: !row, %p: i1) {
  bufferization.dealloc (%a, %b : !row, !row) if (%p, %p)
  return
}
