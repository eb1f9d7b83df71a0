// RUN: %check-rules %s | FileCheck %s

// CHECK-LABEL: @no_op
// CHECK-NOT: memref.cast
// CHECK: return %m, %m
func.func @no_op(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %same = memref.cast %m : memref<4xf32> to memref<4xf32> // warning: redundant-cast
  %out = memref.cast %m : memref<4xf32> to memref<?xf32>
  %back = memref.cast %out : memref<?xf32> to memref<4xf32> // warning: redundant-cast
  return %same, %back : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: @middle_is_used
// CHECK: %out = tensor.cast
// CHECK: return %out, %t, %any
func.func @middle_is_used(%t: tensor<4xf32>) -> (tensor<?xf32>, tensor<4xf32>, tensor<*xf32>) {
  %out = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %back = tensor.cast %out : tensor<?xf32> to tensor<4xf32> // warning: redundant-cast
  %any = tensor.cast %out : tensor<?xf32> to tensor<*xf32>
  return %out, %back, %any : tensor<?xf32>, tensor<4xf32>, tensor<*xf32>
}

// CHECK-LABEL: @chain
// CHECK-NEXT: %c = memref.cast %m : memref<4x8xf32> to memref<*xf32>
func.func @chain(%m: memref<4x8xf32>) -> memref<*xf32> {
  %a = memref.cast %m : memref<4x8xf32> to memref<?x8xf32>
  %b = memref.cast %a : memref<?x8xf32> to memref<?x?xf32>
  %c = memref.cast %b : memref<?x?xf32> to memref<*xf32> // warning: redundant-cast
  return %c : memref<*xf32>
}

func.func @middle_asserts(%t: tensor<?x?xf32>, %m: memref<*xf32>) -> (tensor<?x8xf32>, memref<*xf32>) {
  %rows = tensor.cast %t : tensor<?x?xf32> to tensor<4x?xf32>
  %columns = tensor.cast %rows : tensor<4x?xf32> to tensor<?x8xf32>
  %ranked = memref.cast %m : memref<*xf32> to memref<?xf32>
  %unranked = memref.cast %ranked : memref<?xf32> to memref<*xf32>
  return %columns, %unranked : tensor<?x8xf32>, memref<*xf32>
}

func.func @tagged(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %anchor = memref.cast %m {keep} : memref<4xf32> to memref<4xf32>
  %out = memref.cast %m {keep} : memref<4xf32> to memref<?xf32>
  %back = memref.cast %out : memref<?xf32> to memref<4xf32>
  return %anchor, %back : memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: @lossless
// CHECK: return %i, %x
func.func @lossless(%i: i8, %x: f32) -> (i8, f32) {
  %wide = arith.extsi %i : i8 to i32
  %narrow = arith.trunci %wide : i32 to i8 // hint: redundant-cast
  %bits = arith.bitcast %x : f32 to i32
  %float = arith.bitcast %bits : i32 to f32 // hint: redundant-cast
  return %narrow, %float : i8, f32
}

func.func @lossy(%i: i32, %x: f32, %n: index, %m: memref<4xf32>) {
  %narrow = arith.trunci %i : i32 to i8
  %wide = arith.extsi %narrow : i8 to i32
  %half = arith.truncf %x : f32 to f16
  %single = arith.extf %half : f16 to f32
  %byte = arith.index_cast %n : index to i8
  %index = arith.index_cast %byte : i8 to index
  %far = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 3>
  %near = memref.memory_space_cast %far : memref<4xf32, 3> to memref<4xf32>
  %bit = builtin.unrealized_conversion_cast %i : i32 to i1
  %word = builtin.unrealized_conversion_cast %bit : i1 to i32
  return
}

// CHECK-LABEL: @through_a_tensor
// CHECK-NOT: bufferization.
// CHECK: memref.load %m[%i]
func.func @through_a_tensor(%m: memref<4xf32>, %i: index) -> f32 {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %again = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32> // warning: redundant-cast
  %x = memref.load %again[%i] : memref<4xf32>
  return %x : f32
}

// CHECK-LABEL: @through_a_buffer
// CHECK-NOT: bufferization.
// CHECK: return %t
func.func @through_a_buffer(%t: tensor<4xf32>) -> tensor<4xf32> {
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %again = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32> // warning: redundant-cast
  return %again : tensor<4xf32>
}

func.func @buffer_is_written(%t: tensor<4xf32>, %i: index, %v: f32) -> tensor<4xf32> {
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %v, %m[%i] : memref<4xf32>
  %changed = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  return %changed : tensor<4xf32>
}

func.func @source_is_written(%m: memref<4xf32>, %i: index, %v: f32) -> f32 {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  memref.store %v, %m[%i] : memref<4xf32>
  %old = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>
  %x = memref.load %old[%i] : memref<4xf32>
  return %x : f32
}

// A graph region allows a cycle.
module {
  %a = memref.cast %b : memref<4xf32> to memref<?xf32>
  %b = memref.cast %a : memref<?xf32> to memref<4xf32>
}
