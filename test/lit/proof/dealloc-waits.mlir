// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The dealloc stays. It is the only wait for the memcpy.
func.func @f(%host: memref<4xf32>, %dev: memref<4xf32>, %i: index) -> f32 {
  %scratch = gpu.alloc () : memref<4xf32>
  %t0 = gpu.wait async
  %t1 = gpu.memcpy async [%t0] %host, %dev : memref<4xf32>, memref<4xf32>
  gpu.dealloc [%t1] %scratch : memref<4xf32>
  %x = memref.load %host[%i] : memref<4xf32>
  return %x : f32
}
