// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// 'restrict' holds of the temporary, not of '%out'.
func.func @transpose(%in: memref<2x2xf32>, %out: memref<2x2xf32>) {
  %t = bufferization.to_tensor %in restrict : memref<2x2xf32> to tensor<2x2xf32>
  %e = tensor.empty() : tensor<2x2xf32>
  %r = linalg.transpose ins(%t : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) permutation = [1, 0]
  %tmp = memref.alloc() : memref<2x2xf32>
  bufferization.materialize_in_destination %r in restrict writable %tmp : (tensor<2x2xf32>, memref<2x2xf32>) -> ()
  memref.copy %tmp, %out : memref<2x2xf32> to memref<2x2xf32>
  memref.dealloc %tmp : memref<2x2xf32>
  return
}
memref.global @m : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.get_global @m : memref<2x2xf32>
  call @transpose(%m, %m) : (memref<2x2xf32>, memref<2x2xf32>) -> ()
  %x = memref.load %m[%c1, %c0] : memref<2x2xf32>
  vector.print %x : f32
  return
}
