// One attention head, softmax(Q * K^T) * V, as it might leave bufferization and
// a round of hand edits. It verifies and gives the right numbers, but it clones
// a buffer that it is about to free, casts twice, and leaks.
func.func private @softmax_rows(memref<?x?xf32>)

func.func @attention(%q: memref<512x64xf32>, %k: memref<512x64xf32>,
                     %v: memref<512x64xf32>) -> memref<32768xf32> {
  %zero = arith.constant 0.0 : f32

  %kt = memref.alloc() : memref<64x512xf32>
  linalg.transpose ins(%k : memref<512x64xf32>)
                   outs(%kt : memref<64x512xf32>) permutation = [1, 0]

  %scores = memref.alloc() : memref<512x512xf32>
  %rows = memref.cast %scores : memref<512x512xf32> to memref<?x?xf32>
  linalg.fill ins(%zero : f32) outs(%rows : memref<?x?xf32>)
  linalg.matmul ins(%q, %kt : memref<512x64xf32>, memref<64x512xf32>)
                outs(%scores : memref<512x512xf32>)
  %weights = memref.cast %scores : memref<512x512xf32> to memref<?x?xf32>
  call @softmax_rows(%weights) : (memref<?x?xf32>) -> ()

  %context = memref.alloc() : memref<512x64xf32>
  linalg.fill ins(%zero : f32) outs(%context : memref<512x64xf32>)
  linalg.matmul ins(%scores, %v : memref<512x512xf32>, memref<512x64xf32>)
                outs(%context : memref<512x64xf32>)
  memref.dealloc %scores : memref<512x512xf32>

  %flat = memref.collapse_shape %context [[0, 1]]
      : memref<512x64xf32> into memref<32768xf32>
  %result = bufferization.clone %flat : memref<32768xf32> to memref<32768xf32>
  memref.dealloc %context : memref<512x64xf32>
  return %result : memref<32768xf32>
}
