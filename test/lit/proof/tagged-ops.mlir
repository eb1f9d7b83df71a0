// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// No safe fix. The attributes mean something to a pass that we do not know.
func.func @f(%in: memref<4xf32>, %i: index) -> f32 {
  %tmp = memref.alloc() {acme.bank = 2} : memref<4xf32>
  memref.copy %in, %tmp {acme.dma} : memref<4xf32> to memref<4xf32> // warning: redundant-copy
  %x = memref.load %tmp[%i] : memref<4xf32>
  memref.dealloc %tmp : memref<4xf32>
  return %x : f32
}
