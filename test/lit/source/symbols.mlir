// RUN: %check-rules %s --select=syntax,verifier,use-after-free,double-free

// An escape spells the same symbol, so its summary is found too.
func.func private @"\66ree"(%m: memref<f32>) {
  memref.dealloc %m : memref<f32>
  return
}
func.func private @"caf\C3\A9"()
func.func private @"a\\b"()
func.func private @plain()
func.func @escapes() -> f32 {
  %m = memref.alloc() : memref<f32>
  call @free(%m) : (memref<f32>) -> ()
  call @"café"() : () -> ()
  call @"a\5Cb"() : () -> ()
  call @"pl\61in"() : () -> ()
  %v = memref.load %m[] : memref<f32> // error: use-after-free
  return %v : f32
}
func.func private @"\70lain"() // error: verifier

// -----

// An unknown op that names a function does not stand in for it.
radio.export @release
func.func @release(%m: memref<f32>) {
  memref.dealloc %m : memref<f32>
  return
}
func.func @twice() {
  %m = memref.alloc() : memref<f32>
  call @release(%m) : (memref<f32>) -> ()
  memref.dealloc %m : memref<f32> // error: double-free
  return
}
