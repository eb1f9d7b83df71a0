// RUN: bufferlens memory %s | FileCheck %s

// CHECK-LABEL: @in_place, bufferized: 0 allocations · 0 copies · peak 0 B
func.func @in_place(%t: tensor<4xf32>, %v: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// CHECK-LABEL: @copied, bufferized: 1 allocation · 1 copy · peak 16 B
// CHECK-NEXT: %new 16 B heap line [[#@LINE+3]], last used on line [[#@LINE+5]], freed
// CHECK-NEXT: %t 16 B argument line [[#@LINE+1]]
func.func @copied(%t: tensor<4xf32>, %v: f32, %i: index, %j: index) -> (f32, f32) {
  %new = call @in_place(%t, %v, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
  %was = tensor.extract %t[%j] : tensor<4xf32>
  %is = tensor.extract %new[%j] : tensor<4xf32>
  return %was, %is : f32, f32
}

// CHECK-LABEL: @not_lowered:
// CHECK-NEXT: note: tensors are left out: 'tosa.abs' has no bufferization
func.func @not_lowered(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = tosa.abs %t : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @frees_by_hand, bufferized: 1 allocation
// CHECK-NEXT: note: the deallocation pipeline refuses it
// CHECK-NEXT: %m {{.*}} freed on line
func.func @frees_by_hand(%t: tensor<4xf32>, %i: index) -> f32 {
  %m = memref.alloc() : memref<4xf32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  %x = memref.load %m[%i] : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %x : f32
}
