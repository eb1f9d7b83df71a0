// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The load stays, though nobody reads the tile: the wait would never end without it.
!bar = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @f(%map: !map, %bar: !bar, %phase: i1) {
  %c0 = arith.constant 0 : index
  %bytes = arith.constant 4096 : index
  %tile = memref.alloc() : memref<32x32xf32, 3>
  nvgpu.mbarrier.arrive.expect_tx %bar[%c0], %bytes : !bar
  nvgpu.tma.async.load %map[%c0, %c0], %bar[%c0] to %tile : !map, !bar -> memref<32x32xf32, 3>
  nvgpu.mbarrier.try_wait.parity %bar[%c0], %phase, %bytes : !bar
  memref.dealloc %tile : memref<32x32xf32, 3>
  return
}
