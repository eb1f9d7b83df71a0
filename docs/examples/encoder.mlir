// Two gated feed-forward layers, as stock bufferization leaves them: a buffer for each value,
// and every dealloc at the end.
!tokens = memref<256x512xf32>
!hidden = memref<256x2048xf32>
!up = memref<512x2048xf32>
!down = memref<2048x512xf32>

func.func @encoder(%input: !tokens, %gate: !up, %up: !up, %down: !down) -> !tokens {
  %zero = arith.constant 0.0 : f32
  %zeros = memref.alloc() : !hidden
  linalg.fill ins(%zero : f32) outs(%zeros : !hidden)

  // Layer 1: x + (tanh(x * gate) . (x * up)) * down
  %gated1 = memref.alloc() : !hidden
  memref.copy %zeros, %gated1 : !hidden to !hidden
  linalg.matmul ins(%input, %gate : !tokens, !up) outs(%gated1 : !hidden)
  %wide1 = memref.alloc() : !hidden
  memref.copy %zeros, %wide1 : !hidden to !hidden
  linalg.matmul ins(%input, %up : !tokens, !up) outs(%wide1 : !hidden)
  %active1 = memref.alloc() : !hidden
  linalg.tanh ins(%gated1 : !hidden) outs(%active1 : !hidden)
  %mixed1 = memref.alloc() : !hidden
  linalg.mul ins(%active1, %wide1 : !hidden, !hidden) outs(%mixed1 : !hidden)
  %narrow1 = memref.alloc() : !tokens
  linalg.fill ins(%zero : f32) outs(%narrow1 : !tokens)
  linalg.matmul ins(%mixed1, %down : !hidden, !down) outs(%narrow1 : !tokens)
  %output1 = memref.alloc() : !tokens
  linalg.add ins(%input, %narrow1 : !tokens, !tokens) outs(%output1 : !tokens)

  // Layer 2: x + (tanh(x * gate) . (x * up)) * down
  %gated2 = memref.alloc() : !hidden
  memref.copy %zeros, %gated2 : !hidden to !hidden
  linalg.matmul ins(%output1, %gate : !tokens, !up) outs(%gated2 : !hidden)
  %wide2 = memref.alloc() : !hidden
  memref.copy %zeros, %wide2 : !hidden to !hidden
  linalg.matmul ins(%output1, %up : !tokens, !up) outs(%wide2 : !hidden)
  %active2 = memref.alloc() : !hidden
  linalg.tanh ins(%gated2 : !hidden) outs(%active2 : !hidden)
  %mixed2 = memref.alloc() : !hidden
  linalg.mul ins(%active2, %wide2 : !hidden, !hidden) outs(%mixed2 : !hidden)
  %narrow2 = memref.alloc() : !tokens
  linalg.fill ins(%zero : f32) outs(%narrow2 : !tokens)
  linalg.matmul ins(%mixed2, %down : !hidden, !down) outs(%narrow2 : !tokens)
  %output2 = memref.alloc() : !tokens
  linalg.add ins(%output1, %narrow2 : !tokens, !tokens) outs(%output2 : !tokens)

  memref.dealloc %zeros : !hidden
  memref.dealloc %gated1 : !hidden
  memref.dealloc %wide1 : !hidden
  memref.dealloc %active1 : !hidden
  memref.dealloc %mixed1 : !hidden
  memref.dealloc %narrow1 : !tokens
  memref.dealloc %output1 : !tokens
  memref.dealloc %gated2 : !hidden
  memref.dealloc %wide2 : !hidden
  memref.dealloc %active2 : !hidden
  memref.dealloc %mixed2 : !hidden
  memref.dealloc %narrow2 : !tokens
  return %output2 : !tokens
}
