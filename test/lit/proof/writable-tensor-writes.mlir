// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// 'to_tensor writable' may write its buffer, so '%b' cannot become '%m'.
func.func @f(%m: memref<4xf32>, %v: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32> // information: out-of-place-copy
  %old = memref.load %b[%i] : memref<4xf32>
  %u = bufferization.to_tensor %b restrict writable : memref<4xf32> to tensor<4xf32>
  %w = tensor.insert %v into %u[%i] : tensor<4xf32>
  %c1 = arith.constant 1 : index
  %new = tensor.extract %w[%c1] : tensor<4xf32>
  %s = arith.addf %old, %new : f32
  return %s : f32
}
memref.global @m : memref<4xf32> = dense<1.0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %v = arith.constant 9.0 : f32
  %m = memref.get_global @m : memref<4xf32>
  %x = call @f(%m, %v, %c0) : (memref<4xf32>, f32, index) -> f32
  %y = memref.load %m[%c0] : memref<4xf32>
  vector.print %y : f32
  return
}
