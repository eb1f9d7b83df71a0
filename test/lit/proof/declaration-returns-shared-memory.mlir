// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// No safe fix. Nothing says that '@step' leaves the result of '@get_state' alone.
func.func private @get_state() -> memref<4xf32>
func.func private @step()
func.func @f(%i: index) -> f32 {
  %s = call @get_state() : () -> memref<4xf32> // warning: leak
  %before = memref.alloc() : memref<4xf32>
  memref.copy %s, %before : memref<4xf32> to memref<4xf32> // warning: redundant-copy
  call @step() : () -> ()
  %x = memref.load %before[%i] : memref<4xf32>
  memref.dealloc %before : memref<4xf32>
  return %x : f32
}
