// RUN: %check-rules %s --ignore=copy-into-destination,dead-write > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// '%t' reads '%in' at the extract, and '%in' may be '%out'.
func.func @f(%in: memref<4xf32>, %out: memref<4xf32>, %v: f32, %i: index) -> f32 {
  %t = bufferization.to_tensor %in restrict : memref<4xf32> to tensor<4xf32>
  %tmp = memref.alloc() : memref<4xf32>
  linalg.fill ins(%v : f32) outs(%tmp : memref<4xf32>)
  %x = tensor.extract %t[%i] : tensor<4xf32>
  memref.copy %tmp, %out : memref<4xf32> to memref<4xf32>
  memref.dealloc %tmp : memref<4xf32>
  return %x : f32
}
memref.global @m : memref<4xf32> = dense<1.0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %v = arith.constant 9.0 : f32
  %m = memref.get_global @m : memref<4xf32>
  %x = call @f(%m, %m, %v, %c0) : (memref<4xf32>, memref<4xf32>, f32, index) -> f32
  vector.print %x : f32
  return
}
