// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

func.func @gram(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %out = tensor.empty() : tensor<4x4xf32>
  %cleared = linalg.fill ins(%zero : f32) outs(%out : tensor<4x4xf32>) -> tensor<4x4xf32> // warning: unused-result
  %product = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%out : tensor<4x4xf32>) -> tensor<4x4xf32> // warning: unused-result
  return %out : tensor<4x4xf32>
}
// CHECK: outs(%cleared :
// CHECK: return %product

func.func @only_dead(%v: f32) {
  %e = tensor.empty() : tensor<4xf32>
  %dead = linalg.fill ins(%v : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return
}
