// RUN: %check-rules %s --unsafe-fixes --ignore=dead-write | FileCheck %s

func.func @project(%x: tensor<3x5xf64>, %w: tensor<5x2xf64>) -> tensor<3x2xf64> {
  %acc = tensor.empty() : tensor<3x2xf64>
  %y = linalg.matmul ins(%x, %w : tensor<3x5xf64>, tensor<5x2xf64>) outs(%acc : tensor<3x2xf64>) -> tensor<3x2xf64> // warning: uninitialized-read
  return %y : tensor<3x2xf64>
}
func.func @row_sums(%x: memref<3x5xf64>) -> memref<3xf64> {
  %acc = memref.alloc() : memref<3xf64>
  linalg.reduce { arith.addf } ins(%x : memref<3x5xf64>) outs(%acc : memref<3xf64>) dimensions = [1] // warning: uninitialized-read
  return %acc : memref<3xf64>
}
func.func @only_written(%x: tensor<3x5xf64>) -> tensor<3x5xf64> {
  %e = tensor.empty() : tensor<3x5xf64>
  %y = linalg.exp ins(%x : tensor<3x5xf64>) outs(%e : tensor<3x5xf64>) -> tensor<3x5xf64>
  return %y : tensor<3x5xf64>
}
// CHECK-LABEL: @project
// CHECK: %[[FILLED:.*]] = linalg.fill
// CHECK: linalg.matmul {{.*}} outs(%[[FILLED]] :
// CHECK-LABEL: @row_sums
// CHECK: linalg.fill

func.func @half(%v: tensor<2xf32>) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.empty() : tensor<4xf32>
  %t = tensor.insert_slice %v into %e[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %x = tensor.extract %t[%c1] : tensor<4xf32>
  %y = tensor.extract %t[%c2] : tensor<4xf32> // warning: uninitialized-read
  return %x, %y : f32, f32
}

func.func @padded(%v: tensor<2xf32>) -> tensor<2xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %t = tensor.insert_slice %v into %e[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %all = math.exp %t : tensor<4xf32>
  %cut = tensor.extract_slice %all[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %cut : tensor<2xf32>
}

func.func @first_iteration_selects(%in: memref<8xf32>) -> memref<f32> {
  %c0 = arith.constant 0 : index
  %sum = memref.alloc() : memref<f32>
  affine.for %i = 0 to 8 {
    %x = affine.load %in[%i] : memref<8xf32>
    %old = affine.load %sum[] : memref<f32>
    %more = arith.addf %old, %x : f32
    %first = arith.cmpi eq, %i, %c0 : index
    %new = arith.select %first, %x, %more : f32
    affine.store %new, %sum[] : memref<f32>
  }
  return %sum : memref<f32>
}

func.func @benchmark(%a: memref<4x4xf32>) {
  %c = memref.alloca() : memref<4x4xf32>
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// Computing it in the destination would hide the fault.
func.func @into_a_slice(%a: tensor<4x4xf32>, %t: tensor<8x4xf32>) -> tensor<8x4xf32> {
  %e = tensor.empty() : tensor<4x4xf32>
  %p = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%e : tensor<4x4xf32>) -> tensor<4x4xf32> // warning: uninitialized-read
  %r = tensor.insert_slice %p into %t[0, 0] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<8x4xf32> // hint: copy-into-destination
  return %r : tensor<8x4xf32>
}
