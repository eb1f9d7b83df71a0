// RUN: %check-rules %s --ignore=late-dealloc | FileCheck %s

!row = memref<8xf32>
!part = memref<4xf32, strided<[1], offset: ?>>
func.func private @make() -> !row {
  %one = arith.constant 1.0 : f32
  %m = memref.alloc() : !row
  linalg.fill ins(%one : f32) outs(%m : !row)
  return %m : !row
}
func.func private @show(%m: !row) {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%c0] : !row
  vector.print %x : f32
  return
}

// CHECK-LABEL: @through_views
// CHECK: %cast = memref.cast
// CHECK-NEXT: return %cast
func.func @through_views() -> memref<?x?xf32> {
  %m = call @make() : () -> !row
  %grid = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : !row into memref<2x4xf32>
  %loose = memref.cast %grid : memref<2x4xf32> to memref<?x?xf32> // hint: redundant-cast
  %kept = bufferization.clone %loose : memref<?x?xf32> to memref<?x?xf32> // warning: redundant-clone
  memref.dealloc %m : !row // warning: redundant-dealloc
  return %kept : memref<?x?xf32>
}

// CHECK-LABEL: @needs_a_cast
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %m
// CHECK-NEXT: return %[[CAST]]
func.func @needs_a_cast(%m: !row) -> memref<?xf32> {
  %kept = bufferization.clone %m : !row to memref<?xf32> // warning: redundant-clone
  memref.dealloc %m : !row // warning: redundant-dealloc
  return %kept : memref<?xf32>
}

// CHECK-LABEL: @freed_on_both_branches
// CHECK-NEXT: call @show(%in)
// CHECK-NEXT: return
func.func @freed_on_both_branches(%in: !row, %p: i1) {
  %c = bufferization.clone %in : !row to !row // warning: redundant-clone
  call @show(%c) : (!row) -> ()
  scf.if %p {
    memref.dealloc %c : !row // warning: redundant-dealloc
  } else {
    memref.dealloc %c : !row // warning: redundant-dealloc
  }
  return
}

// CHECK-LABEL: @part_outlives_its_buffer
// CHECK: memref.load %part
// CHECK-NEXT: memref.dealloc %m :
func.func @part_outlives_its_buffer(%i: index) -> f32 {
  %m = call @make() : () -> !row
  %part = memref.subview %m[%i] [4] [1] : !row to !part
  %c = bufferization.clone %part : !part to !part // warning: redundant-clone
  memref.dealloc %m : !row // warning: redundant-dealloc
  %x = memref.load %c[%i] : !part
  memref.dealloc %c : !part
  return %x : f32
}

// CHECK-LABEL: @either_is_freed_first
// CHECK: scf.if
// CHECK-NEXT: call @show(%m)
// CHECK-NEXT: memref.dealloc %m
// CHECK-NEXT: else
// CHECK-NEXT: call @show(%m)
// CHECK-NEXT: memref.dealloc %m
func.func @either_is_freed_first(%p: i1) {
  %m = call @make() : () -> !row
  %c = bufferization.clone %m : !row to !row // warning: redundant-clone
  scf.if %p {
    memref.dealloc %m : !row // warning: redundant-dealloc
    func.call @show(%c) : (!row) -> ()
    memref.dealloc %c : !row
  } else {
    memref.dealloc %c : !row // warning: redundant-dealloc
    func.call @show(%m) : (!row) -> ()
    memref.dealloc %m : !row
  }
  return
}

// CHECK-LABEL: @carried
// CHECK-NOT: bufferization.clone
// CHECK: affine.yield %held
func.func @carried(%n: index, %v: f32) -> !row {
  %first = call @make() : () -> !row
  %last = affine.for %i = 0 to %n iter_args(%held = %first) -> !row {
    %next = bufferization.clone %held : !row to !row // warning: redundant-clone
    memref.dealloc %held : !row // warning: redundant-dealloc
    memref.store %v, %next[%i] : !row
    affine.yield %next : !row
  }
  return %last : !row
}

// CHECK-LABEL: @clones_that_meet
// CHECK: cf.br ^join(%a
// CHECK: cf.br ^join(%b
// CHECK: call @show
// CHECK-NEXT: return
func.func @clones_that_meet(%a: !row, %b: !row, %p: i1) {
  cf.cond_br %p, ^left, ^right
^left:
  %x = bufferization.clone %a : !row to !row // warning: redundant-clone
  cf.br ^join(%x : !row)
^right:
  %y = bufferization.clone %b : !row to !row // warning: redundant-clone
  cf.br ^join(%y : !row)
^join(%m: !row):
  call @show(%m) : (!row) -> ()
  memref.dealloc %m : !row // warning: redundant-dealloc
  return
}

// CHECK-LABEL: @handed_over_in_one_arm
// CHECK: scf.yield %m
// CHECK: memref.dealloc %m
// CHECK-NEXT: scf.yield %other
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @handed_over_in_one_arm(%p: i1) -> !row {
  %m = call @make() : () -> !row
  %r = scf.if %p -> !row {
    %c = bufferization.clone %m : !row to !row // warning: redundant-clone
    scf.yield %c : !row
  } else {
    %other = func.call @make() : () -> !row
    scf.yield %other : !row
  }
  memref.dealloc %m : !row // warning: redundant-dealloc
  return %r : !row
}
