// RUN: bufferlens memory %s | FileCheck %s

// CHECK-LABEL: @in_place, bufferized: 0 allocations · 0 copies · peak 0 B
func.func @in_place(%t: tensor<4xf32>, %v: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

// CHECK-LABEL: @copied, bufferized: 1 allocation · 1 copy · peak 16 B
// CHECK: %new 16 B heap line [[#@LINE+3]], last used on line [[#@LINE+5]], a pass would free it at line [[#@LINE+6]]
// CHECK: %t 16 B argument line [[#@LINE+1]]
func.func @copied(%t: tensor<4xf32>, %v: f32, %i: index, %j: index) -> (f32, f32) {
  %new = call @in_place(%t, %v, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
  %was = tensor.extract %t[%j] : tensor<4xf32>
  %is = tensor.extract %new[%j] : tensor<4xf32>
  return %was, %is : f32, f32
}

// CHECK-LABEL: @tosa, bufferized: 2 allocations · 0 copies · peak 32 B
// CHECK-NEXT: note: it is first lowered with {{.*}} --tosa-to-linalg
// CHECK: %abs 16 B heap line [[#@LINE+2]]
func.func @tosa(%t: tensor<4xf32>) -> tensor<4xf32> {
  %abs = tosa.abs %t : (tensor<4xf32>) -> tensor<4xf32>
  %sum = tosa.add %abs, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %sum : tensor<4xf32>
}

// CHECK-LABEL: @arith, bufferized: 1 allocation · 0 copies · peak 16 B
// CHECK-NEXT: note: it is first lowered with --convert-elementwise-to-linalg
func.func @arith(%t: tensor<4xf32>) -> tensor<4xf32> {
  %square = arith.mulf %t, %t : tensor<4xf32>
  %sum = arith.addf %square, %t : tensor<4xf32>
  return %sum : tensor<4xf32>
}

// The yield is implicit, so the free stands at the end of the loop.
// CHECK-LABEL: @in_loop, bufferized:
// CHECK: %e {{.*}} a pass would free it at line [[#@LINE+7]]
func.func @in_loop(%n: index, %c1: index, %v: f32, %m: memref<f32>) {
  scf.for %i = %c1 to %n step %c1 {
    %e = tensor.empty() : tensor<64xf32>
    %f = linalg.fill ins(%v : f32) outs(%e : tensor<64xf32>) -> tensor<64xf32>
    %x = tensor.extract %f[%i] : tensor<64xf32>
    memref.store %x, %m[] : memref<f32>
  }
  return
}

// The argument may have any strides.
// CHECK-LABEL: @repacked, bufferized: 1 allocation · 1 copy
// CHECK: %m 16 B heap line [[#@LINE+3]]
// CHECK: %t 16 B argument line [[#@LINE+1]], last used on line [[#@LINE+2]]
func.func @repacked(%t: tensor<4xf32>, %i: index) -> f32 {
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %x = memref.load %m[%i] : memref<4xf32>
  return %x : f32
}

// CHECK-LABEL: @frees_by_hand, bufferized: 1 allocation
// CHECK-NEXT: note: the deallocation pipeline refuses it
// CHECK: %m {{.*}} freed on line
func.func @frees_by_hand(%t: tensor<4xf32>, %i: index) -> f32 {
  %m = memref.alloc() : memref<4xf32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  %x = memref.load %m[%i] : memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %x : f32
}
