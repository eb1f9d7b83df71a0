// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The line that is being typed may come to read '%tmp', so nothing is unused and nothing goes.
func.func private @use(memref<16xf32>, memref<16xf32>)
func.func @f(%in: memref<16xf32>, %v: f32, %i: index) {
  %tmp = memref.alloc() : memref<16xf32>
  memref.store %v, %tmp[%i] : memref<16xf32>
  %s = memref.load tmp[%i] : memref<16xf32> // error: syntax
  memref.dealloc %tmp : memref<16xf32>
  return
}
