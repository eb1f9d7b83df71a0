// An error costs one op, and all independent errors are reported.
// RUN: %check-rules %s | FileCheck %s

// No fix removes an op while the function has an error.
// CHECK-LABEL: @half_typed
// CHECK: return %same
func.func @half_typed(%m: memref<2xi8>, %a: i32) -> memref<2xi8> {
  %sum = arith.addi %a, // error: syntax
  %twice = arith.addi %sum, %sum : i32
  %other = arith.muli %a, %missing : i32 // error: syntax
  %bad = arith.extsi %a : i32 to i8 // error: verifier
  %same = memref.cast %m : memref<2xi8> to memref<2xi8> // warning: redundant-cast
  return %same : memref<2xi8>
}

// The free that is being typed is not missed, and its buffer is not removed.
// CHECK-LABEL: @half_typed_free
// CHECK-NEXT: memref.alloc
func.func @half_typed_free() {
  %buffer = memref.alloc() : memref<2xi8>
  memref.dealloc %buf // error: syntax
  return
}

func.func @no_such_op(%a: i32) -> i32 {
  %b = arith.frobnicate %a : i32 // error: syntax
  return %b : i32
}

func.func @redefined(%a: i32) -> i32 {
  %b = arith.addi %a, %a : i32
  %b = arith.muli %a, %a : i32 // error: syntax
  return %b : i32
}

func.func @open_quote() {
  cf.assert %p, "never closed // error: syntax
  return
}

func.func @missing_brace(%p: i1) {
  scf.if %p { // error: syntax
    %zero = arith.constant 0 : i32
  return
}

// Without their regions, the two frees would look like one after the other.
func.func @half_typed_loop_head(%p: i1) {
  %m = memref.alloc() : memref<2xi8>
  scf.if % // error: syntax
    memref.dealloc %m : memref<2xi8>
  } else {
    memref.dealloc %m : memref<2xi8>
  }
  return
}

func.func @half_typed_head(%a: i32, %b: // error: syntax
  %c = arith.addi %a, %lost : i32
  call @stray_brace(%p) : (i1) -> ()
  return
}

func.func @stray_brace(%p: i1) {
  %zero = arith.constant 0 : i32
  } // error: syntax
  return
}

func.func @place_elsewhere() -> i32 {
  return loc("model.py":900:1) // error: verifier
}

func.func @calls(%a: i32) {
  %b = call @no_such_op(%a) : (i32) -> i32
  call @nobody() : () -> () // error: verifier
  return
}

func.func private @calls() // error: verifier

// CHECK-LABEL: @after_all_that
// CHECK: return %m
func.func @after_all_that(%m: memref<2xi8>) -> memref<2xi8> {
  %same = memref.cast %m : memref<2xi8> to memref<2xi8> // warning: redundant-cast
  return %same : memref<2xi8>
}

// -----

// Each split has its own symbols, and a ruler splits nothing.
func.func private @calls()
// ----------
func.func @announced(%a: i32) -> i32 {
  call @calls() : () -> ()
  // expected-error @below {{undeclared}}
  %b = arith.addi %a, %nope : i32
  // expected-error@+1 {{wider}}
  %c = arith.extsi %a : i32 to i8
  %d = arith.extsi %a : i32 to i8 // expected-error {{wider}}
  %e = arith.extsi %a : i32 to i8 // error: verifier
  return %a : i32
}

// -----

#unfinished = affine_map<(d0) -> (d0, // error: syntax
#fine = affine_map<(d0) -> (d0)>
func.func @uses_both(%i: index) {
  %j = affine.apply #unfinished(%i)
  %k = affine.apply #fine(%i)
  return
}

// -----

module { // error: syntax
  func.func private @inside()
