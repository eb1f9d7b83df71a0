// RUN: %check-rules %s --unsafe-fixes | FileCheck %s
// RUN: not bufferlens check %s | FileCheck %s --check-prefix=TEXT

!row = memref<8xf32>
func.func private @same(%m: !row) -> !row {
  return %m : !row
}
func.func private @ping(%m: !row, %p: i1, %q: i1) {
  cf.cond_br %p, ^here, ^there
^here:
  memref.dealloc %m : !row
  return
^there:
  call @pong(%m, %q) : (!row, i1) -> ()
  return
}
func.func private @pong(%m: !row, %p: i1) {
  %true = arith.constant true
  call @ping(%m, %p, %true) : (!row, i1, i1) -> ()
  return
}

// CHECK-LABEL: @through_call
// CHECK: memref.dealloc %m
// CHECK-NEXT: return
func.func @through_call(%m: !row) {
  %r = call @same(%m) : (!row) -> !row
  memref.dealloc %m : !row
  memref.dealloc %r : !row // error: double-free
  return
}

func.func @through_recursion(%m: !row, %p: i1) {
  call @pong(%m, %p) : (!row, i1) -> ()
  memref.dealloc %m : !row // error: double-free
  return
}

// CHECK-LABEL: @first_is_conditional
// CHECK-NEXT: memref.dealloc %m
// CHECK-NEXT: return
func.func @first_is_conditional(%m: !row, %p: i1) {
  bufferization.dealloc (%m : !row) if (%p)
  memref.dealloc %m : !row // warning: double-free
  return
}

// TEXT: freed a second time when the loop runs more than once
// TEXT: note: '%m' is freed here, in an earlier iteration of the loop
func.func @each_iteration(%m: !row, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    memref.dealloc %m : !row // warning: double-free
  }
  return
}

// TEXT: '%last' is freed a second time when the loop runs zero times
func.func @zero_iterations(%first: !row, %other: !row, %n: index) {
  %last = affine.for %i = 0 to %n iter_args(%held = %first) -> !row {
    affine.yield %other : !row
  }
  memref.dealloc %first : !row
  memref.dealloc %last : !row // warning: double-free
  return
}

func.func private @more() -> i1
func.func @in_a_while_loop(%m: !row) {
  scf.while : () -> () {
    %more = func.call @more() : () -> i1
    scf.condition(%more)
  } do {
    memref.dealloc %m : !row // warning: double-free
    scf.yield
  }
  return
}

func.func @among_unknown_ops(%m: !row, %other: !row) {
  memref.dealloc %m : !row
  %p = "acme.region"(%other) ({ // information: unknown-dialect
    "acme.use"(%other) : (!row) -> ()
  }) : (!row) -> i1
  "acme.branch"(%p)[^left, ^right] : (i1) -> ()
^left:
  cf.br ^right
^right:
  memref.dealloc %m : !row // error: double-free
  return
}

func.func @given_to_an_unknown_op(%m: !row) {
  "acme.retain"(%m) : (!row) -> ()
  memref.dealloc %m : !row
  memref.dealloc %m : !row // error: double-free
  return
}

// None of the rest is reported.

func.func @at_least_one_iteration(%first: !row, %other: !row) {
  %last = affine.for %i = 0 to 4 iter_args(%held = %first) -> !row {
    affine.yield %other : !row
  }
  memref.dealloc %first : !row
  memref.dealloc %last : !row
  return
}

func.func @one_case_each(%m: !row, %k: i32) {
  %two = arith.constant 2 : i32
  %is_two = arith.cmpi eq, %k, %two : i32
  scf.if %is_two {
    memref.dealloc %m : !row
  }
  cf.switch %k : i32, [default: ^exit, 1: ^free]
^free:
  memref.dealloc %m : !row
  cf.br ^exit
^exit:
  return
}

func.func @addresses_compared(%a: !row, %p: i1) {
  %new = memref.alloc() : !row
  %b = arith.select %p, %a, %new : !row
  %x = memref.extract_aligned_pointer_as_index %new : !row -> index
  %y = memref.extract_aligned_pointer_as_index %b : !row -> index
  %differ = arith.cmpi ne, %x, %y : index
  memref.dealloc %b : !row
  scf.if %differ {
    memref.dealloc %new : !row
  }
  return
}

func.func @flag_in_memory(%m: !row, %p: i1) {
  %true = arith.constant true
  %false = arith.constant false
  %slot = memref.alloca() : memref<i1>
  memref.store %true, %slot[] : memref<i1>
  scf.if %p {
    memref.dealloc %m : !row
    memref.store %false, %slot[] : memref<i1>
  }
  %owned = memref.load %slot[] : memref<i1>
  scf.if %owned {
    memref.dealloc %m : !row
  }
  return
}

func.func @swapped(%a: !row, %b: !row, %n: index) {
  %r:2 = affine.for %i = 0 to %n iter_args(%x = %a, %y = %b) -> (!row, !row) {
    affine.yield %y, %x : !row, !row
  }
  memref.dealloc %r#0 : !row
  memref.dealloc %r#1 : !row
  return
}
