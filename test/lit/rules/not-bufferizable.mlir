// These lines would tell Bufferlens that the file is not meant for One-Shot.
// RUN: grep -v '^//' %s > %t.mlir
// RUN: %check-rules %t.mlir
// RUN: not bufferlens check %t.mlir | FileCheck %s

// CHECK: stops at this 'bufferization.to_tensor': it lacks 'restrict'
func.func @not_restrict(%m: memref<4xf32>, %i: index) -> f32 {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32> // warning: not-bufferizable
  %x = tensor.extract %t[%i] : tensor<4xf32>
  return %x : f32
}

// CHECK: stops at this 'bufferization.materialize_in_destination'
func.func @destination_is_needed(%new: tensor<4xf32>, %t: tensor<4xf32>, %i: index) -> (tensor<4xf32>, f32) {
  %r = bufferization.materialize_in_destination %new in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // warning: not-bufferizable
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %r, %old : tensor<4xf32>, f32
}

// The fault is the callee's alone.
func.func @caller(%new: tensor<4xf32>, %t: tensor<4xf32>, %i: index) -> f32 {
  %r:2 = call @destination_is_needed(%new, %t, %i) : (tensor<4xf32>, tensor<4xf32>, index) -> (tensor<4xf32>, f32)
  return %r#1 : f32
}

// CHECK: stops at this 'scf.if': inconsistent memory space
func.func @two_spaces(%p: i1) -> tensor<4xf32> {
  %r = scf.if %p -> tensor<4xf32> { // warning: not-bufferizable
    %near = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<4xf32>
    scf.yield %near : tensor<4xf32>
  } else {
    %far = bufferization.alloc_tensor() {memory_space = 2 : i64} : tensor<4xf32>
    scf.yield %far : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

func.func @destination_is_free(%new: tensor<4xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %r = bufferization.materialize_in_destination %new in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @not_lowered_yet(%a: tensor<4xf32>) -> tensor<4xf32> {
  %sum = tosa.add %a, %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %sum : tensor<4xf32>
}

func.func private @declared(tensor<4xf32>) -> tensor<4xf32>

#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @sparse(%t: tensor<4xf32, #sparse>, %v: f32, %i: index) -> (tensor<4xf32, #sparse>, tensor<4xf32, #sparse>) {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32, #sparse>
  return %new, %t : tensor<4xf32, #sparse>, tensor<4xf32, #sparse>
}
