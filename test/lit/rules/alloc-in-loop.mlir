// RUN: %check-rules %s --select=alloc-in-loop | FileCheck %s

!m = memref<4x4xf32>

// CHECK-LABEL: @nested
// CHECK-NEXT: %work = memref.alloc
// CHECK-NEXT: affine.for
// CHECK: memref.dealloc %work
// CHECK-NEXT: return
func.func @nested(%m: !m, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 4 {
      %work = memref.alloc() : !m // hint: alloc-in-loop
      linalg.exp ins(%m : !m) outs(%work : !m)
      linalg.transpose ins(%work : !m) outs(%m : !m) permutation = [1, 0]
      memref.dealloc %work : !m
    }
  }
  return
}

// CHECK-LABEL: @carried_in_place
// CHECK: linalg.tanh ins(%old : !m) outs(%old : !m)
// CHECK-NEXT: scf.yield %old
func.func @carried_in_place(%in: !m, %from: index, %to: index, %step: index) -> !m {
  %init = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%init : !m)
  %r = scf.for %i = %from to %to step %step iter_args(%old = %init) -> !m {
    %new = memref.alloc() : !m // hint: alloc-in-loop
    linalg.tanh ins(%old : !m) outs(%new : !m)
    memref.dealloc %old : !m
    scf.yield %new : !m
  }
  return %r : !m
}

// CHECK-LABEL: @carried_in_turns
// CHECK: %spare = memref.alloc
// CHECK: %next = arith.select %is_first, %spare, %init
// CHECK-NEXT: linalg.transpose ins(%old : !m) outs(%next : !m)
// CHECK: memref.dealloc %idle
func.func @carried_in_turns(%in: !m, %from: index, %to: index, %step: index) -> !m {
  %init = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%init : !m)
  %r = scf.for %i = %from to %to step %step iter_args(%old = %init) -> !m {
    %new = memref.alloc() : !m // hint: alloc-in-loop
    linalg.transpose ins(%old : !m) outs(%new : !m) permutation = [1, 0]
    memref.dealloc %old : !m
    scf.yield %new : !m
  }
  return %r : !m
}

// CHECK-LABEL: @carried_with_a_flag
// CHECK: %new = memref.alloc
// CHECK-NEXT: scf.for
// CHECK-NEXT: linalg.tanh
// CHECK-NEXT: scf.yield
func.func @carried_with_a_flag(%in: !m) -> (!m, i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %true = arith.constant true
  %false = arith.constant false
  %r:2 = scf.for %i = %c0 to %c8 step %c1 iter_args(%old = %in, %owned = %false) -> (!m, i1) {
    %new = memref.alloc() : !m // hint: alloc-in-loop
    linalg.tanh ins(%old : !m) outs(%new : !m)
    scf.if %owned {
      memref.dealloc %old : !m
    }
    scf.yield %new, %true : !m, i1
  }
  return %r#0, %r#1 : !m, i1
}

func.func @flagged_loop_may_not_run(%in: !m, %from: index, %to: index, %step: index) -> (!m, i1) {
  %true = arith.constant true
  %false = arith.constant false
  %r:2 = scf.for %i = %from to %to step %step iter_args(%old = %in, %owned = %false) -> (!m, i1) {
    %new = memref.alloc() : !m
    linalg.tanh ins(%old : !m) outs(%new : !m)
    scf.if %owned {
      memref.dealloc %old : !m
    }
    scf.yield %new, %true : !m, i1
  }
  return %r#0, %r#1 : !m, i1
}

func.func @parallel_or_conditional(%in: !m, %p: i1) {
  scf.forall (%i) in (4) {
    %own = memref.alloc() : !m
    linalg.exp ins(%in : !m) outs(%own : !m)
    memref.dealloc %own : !m
  }
  affine.for %i = 0 to 4 {
    scf.if %p {
      %rare = memref.alloc() : !m
      linalg.exp ins(%in : !m) outs(%rare : !m)
      memref.dealloc %rare : !m
    }
  }
  return
}

func.func @growing(%v: f32) {
  affine.for %i = 1 to 4 {
    %row = memref.alloc(%i) : memref<?xf32>
    linalg.fill ins(%v : f32) outs(%row : memref<?xf32>)
    memref.dealloc %row : memref<?xf32>
  }
  return
}
