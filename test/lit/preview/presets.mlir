// RUN: bufferlens preview --pipeline=bufferize %s | FileCheck %s --check-prefix=BUFFERS --implicit-check-not=dealloc
// RUN: bufferlens preview --pipeline=bufferize-dealloc %s | FileCheck %s --check-prefixes=BUFFERS,FREED
// RUN: bufferlens preview --pipeline=bufferize %s | bufferlens preview --pipeline=dealloc - | FileCheck %s --check-prefixes=BUFFERS,FREED
// RUN: bufferlens preview --pipeline=cleanup --steps %s | FileCheck %s --check-prefix=CLEAN

// Settings reach the presets.
// RUN: rm -rf %t && mkdir %t && cp %s %t/a.mlir
// RUN: echo '{"bufferization": {"functionBoundaryLayout": "identity-layout-map"}, "preview": {"privateFunctionDynamicOwnership": true}}' > %t/.bufferlens.json
// RUN: bufferlens preview --pipeline=bufferize-dealloc %t/a.mlir | FileCheck %s --check-prefix=SET

// BUFFERS-LABEL: func.func @scratch(%x: f32, %i: index)
// BUFFERS: %alloc = memref.alloc()
// BUFFERS: memref.load %alloc[%i]
// FREED-NEXT: memref.dealloc %alloc
func.func @scratch(%x: f32, %i: index) -> f32 {
  %empty = tensor.empty() : tensor<4xf32>
  %full = tensor.insert %x into %empty[%i] : tensor<4xf32>
  %y = tensor.extract %full[%i] : tensor<4xf32>
  return %y : f32
}

// SET: func.func private @same(%t: memref<4xf32>) -> (memref<4xf32>, i1)
func.func private @same(%t: tensor<4xf32>) -> tensor<4xf32> {
  return %t : tensor<4xf32>
}

// CLEAN: IR Dump After bufferlens-simplify
// CLEAN: func.func @twice
// CLEAN-NEXT: %a = memref.cast
// CLEAN-NEXT: return %a, %a
func.func @twice(%m: memref<4xf32>) -> (memref<?xf32>, memref<?xf32>) {
  %a = memref.cast %m : memref<4xf32> to memref<?xf32>
  %b = memref.cast %m : memref<4xf32> to memref<?xf32>
  return %a, %b : memref<?xf32>, memref<?xf32>
}
