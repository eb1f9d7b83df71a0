// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The staging copy is needed. The store still reads it during the second fill.
!map = !nvgpu.tensormap.descriptor<tensor = memref<32x32xf32, 3>, swizzle = none, l2promo = none, oob = zero, interleave = none>
func.func @f(%map: !map, %v: f32, %w: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %acc = memref.alloc() : memref<32x32xf32, 3>
  linalg.fill ins(%v : f32) outs(%acc : memref<32x32xf32, 3>)
  %stage = memref.alloc() : memref<32x32xf32, 3>
  memref.copy %acc, %stage : memref<32x32xf32, 3> to memref<32x32xf32, 3>
  nvgpu.tma.async.store %stage to %map[%c0, %c0] : memref<32x32xf32, 3> -> !map
  nvvm.cp.async.bulk.commit.group
  linalg.fill ins(%w : f32) outs(%acc : memref<32x32xf32, 3>)
  %x = memref.load %acc[%c0, %c0] : memref<32x32xf32, 3>
  nvvm.cp.async.bulk.wait_group 0
  memref.dealloc %stage : memref<32x32xf32, 3>
  memref.dealloc %acc : memref<32x32xf32, 3>
  return %x : f32
}
