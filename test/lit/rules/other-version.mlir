// RUN: %check-rules %s

module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%root: !transform.any_op {transform.readonly}) {
    %lanes = transform.radio.split %root : (!transform.any_op) -> !transform.any_op // information: other-version
    transform.structured.retune %lanes : !transform.any_op // information: other-version
    %near = transform.structured.generalise %root : (!transform.any_op) -> !transform.any_op // error: syntax
    transform.yield
  }
}

func.func @rest_is_checked(%x: f32) {
  %given = memref.alloc() : memref<4xf32>
  gpu.radio.send %given : memref<4xf32> // information: other-version
  %freed = memref.alloc() : memref<f32>
  memref.dealloc %freed : memref<f32>
  memref.store %x, %freed[] : memref<f32> // error: use-after-free
  return
}

// Nothing says that another release reads this file.
func.func @unknown(%x: f32) {
  %y = arith.quadruple %x : f32 // error: syntax
  return
}

// The attribute may well have the interface that `mapping` asks for.
func.func @foreign_attribute(%m: memref<8xf32>, %x: f32) {
  scf.forall (%i) in (8) {
    memref.store %x, %m[%i] : memref<8xf32>
  } {mapping = [#radio.channel<0>]}
  return
}

// One inside the loop excuses nothing.
func.func @foreign_inside(%m: memref<8xf32>, %x: f32) {
  scf.forall (%i) in (8) { // error: verifier
    memref.store %x, %m[%i] {tag = #radio.channel<0>} : memref<8xf32>
  } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  return
}
