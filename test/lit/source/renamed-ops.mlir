// RUN: %check-rules %s --select=syntax,verifier --unsafe-fixes | FileCheck %s
// RUN: sed 's/RUN[:].*//' %s > %t.mlir && not bufferlens check --fix --select=syntax,verifier - < %t.mlir | diff - %t.mlir
// RUN: sed 's/RUN[:].*//' %s | not bufferlens check - | FileCheck %s --check-prefix=MESSAGE

// CHECK-LABEL: func.func @bare
// MESSAGE: 'func' is now spelled 'func.func'
// MESSAGE: unsafe fix: write 'func.func' (assumes that the project uses MLIR 22)
func @bare() { // error: syntax
  return
}

// CHECK-LABEL: @buffers
func.func @buffers(%t: tensor<4x?xf32>, %m: memref<4xf32, affine_map<(i) -> (i)>, 1>, %out: memref<4x?xf32>) {
  // MESSAGE: 'bufferization.to_memref' is now spelled 'bufferization.to_buffer'
  // CHECK-NEXT: %a = bufferization.to_buffer %t : tensor<4x?xf32> to memref<4x?xf32>
  %a = bufferization.to_memref %t : tensor<4x?xf32> to memref<4x?xf32> // error: syntax
  // CHECK-NEXT: %b = bufferization.to_buffer %t read_only : tensor<4x?xf32> to memref<4x?xf32>
  %b = bufferization.to_memref %t read_only : memref<4x?xf32> // error: syntax
  // CHECK-NEXT: %c = "bufferization.to_buffer"(%t)
  %c = "bufferization.to_memref"(%t) : (tensor<4x?xf32>) -> memref<4x?xf32> // error: syntax
  // MESSAGE: 'bufferization.to_tensor' now needs its result type
  // CHECK-NEXT: %d = bufferization.to_tensor %m restrict : memref<4xf32, affine_map<(i) -> (i)>, 1> to tensor<4xf32>
  %d = bufferization.to_tensor %m restrict : memref<4xf32, affine_map<(i) -> (i)>, 1> // error: syntax
  // CHECK-NEXT: %e = bufferization.to_tensor %out : memref<4x?xf32> to tensor<4x?xf32>
  %e = memref.tensor_load %out : memref<4x?xf32> // error: syntax
  // CHECK-NEXT: bufferization.materialize_in_destination %e in writable %out : (tensor<4x?xf32>, memref<4x?xf32>) -> ()
  memref.tensor_store %e, %out : memref<4x?xf32> // error: syntax
  return
}

// CHECK-LABEL: @tensors
func.func @tensors(%n: index, %t: tensor<8xf32>) -> (tensor<?x4x?xf32>, tensor<2x4xf32>) {
  // CHECK-NEXT: %a = tensor.empty(%n, %n) : tensor<?x4x?xf32>
  %a = linalg.init_tensor [%n, 4, %n] : tensor<?x4x?xf32> // error: syntax
  // CHECK-NEXT: %b = tensor.empty() : tensor<2x4xf32>
  %b = linalg.init_tensor [2, 4] : tensor<2x4xf32> // error: syntax
  // CHECK-NEXT: %p = linalg.pack %t
  %p = tensor.pack %t inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<8xf32> -> tensor<2x4xf32> // error: syntax
  return %a, %p : tensor<?x4x?xf32>, tensor<2x4xf32>
}

// CHECK-LABEL: @standard
func.func @standard(%x: f32) -> f32 {
  // CHECK-NEXT: %i = arith.constant 0 : index
  %i = constant 0 : index // error: syntax
  // CHECK-NEXT: %m = memref.alloc()
  %m = alloc() : memref<4xf32> // error: syntax
  // CHECK-NEXT: %y = memref.load %m[%i]
  %y = load %m[%i] : memref<4xf32> // error: syntax
  // CHECK-NEXT: %z = arith.addf %x, %y
  %z = std.addf %x, %y : f32 // error: syntax
  // CHECK-NEXT: memref.dealloc %m
  dealloc %m : memref<4xf32> // error: syntax
  return %z : f32
}

// CHECK-LABEL: @loop
func.func @loop(%n: index) {
  // CHECK-NEXT: scf.forall (%i) in (%n)
  scf.foreach_thread (%i) in (%n) { // error: syntax
    // CHECK-NEXT: scf.forall.in_parallel
    scf.foreach_thread.perform_concurrently { // error: syntax
    }
  }
  return
}

// CHECK-LABEL: @no_fix
func.func @no_fix(%v: vector<4xf32>, %i: i32, %t: tensor<4xf32>) {
  // MESSAGE: 'vector.extractelement' was replaced by 'vector.extract'
  // CHECK-NEXT: vector.extractelement
  %x = vector.extractelement %v[%i : i32] : vector<4xf32> // error: syntax
  // The new name would not help this one.
  // MESSAGE: 'arith.maxf' is now spelled
  // CHECK-NEXT: arith.maxf
  %y = arith.maxf %i, %i : i32 // error: syntax
  return
}

// Short names that are still right, in a unit that has an error.
// MESSAGE-NOT: is now spelled
// CHECK-LABEL: @current
emitc.func @current() {
  %v = "emitc.variable"() {value = 0 : i32} : () -> !emitc.lvalue<i32>
  // CHECK: %x = load %v
  %x = load %v : <i32>
  %y = load %missing : <i32> // error: syntax
  return
}

// CHECK-LABEL: @expansions
func.func @expansions(%t: tensor<8xf32>, %m: memref<4x?x?xf32>, %s: tensor<f32>, %d: tensor<?xf32>) {
  // MESSAGE: 'tensor.expand_shape' now needs its sizes
  // CHECK-NEXT: %a = tensor.expand_shape %t {{\[}}[0, 1]] output_shape [2, 4] : tensor<8xf32> into
  %a = tensor.expand_shape %t [[0, 1]] : tensor<8xf32> into tensor<2x4xf32> // error: syntax
  // CHECK-NEXT: %axis1_b = arith.constant 1 : index
  // CHECK-NEXT: %dim1_b = memref.dim %m, %axis1_b : memref<4x?x?xf32>
  // CHECK-NEXT: %factor1_b = arith.constant 6 : index
  // CHECK-NEXT: %size1_b = arith.divui %dim1_b, %factor1_b : index
  // CHECK-NEXT: %axis2_b = arith.constant 2 : index
  // CHECK-NEXT: %dim2_b = memref.dim %m, %axis2_b
  // CHECK-NEXT: %b = memref.expand_shape {{.*}} output_shape [4, 2, %size1_b, 3, %dim2_b] {tag} :
  %b = memref.expand_shape %m [[0], [1, 2, 3], [4]] {tag} : memref<4x?x?xf32> into memref<4x2x?x3x?xf32> // error: syntax
  // CHECK-NEXT: %c = tensor.expand_shape %s [] output_shape [1, 1] :
  %c = tensor.expand_shape %s [] : tensor<f32> into tensor<1x1xf32> // error: syntax
  // Nothing tells how the size is shared out.
  // CHECK-NEXT: %e = tensor.expand_shape %d {{\[}}[0, 1]] : tensor
  %e = tensor.expand_shape %d [[0, 1]] : tensor<?xf32> into tensor<?x?xf32> // error: syntax
  // CHECK-NEXT: %f = tensor.expand_shape %d {{\[}}[0, 1]] : tensor
  %f = tensor.expand_shape %d [[0, 1]] : tensor<?xf32> into tensor<?x0xf32> // error: syntax
  return
}
