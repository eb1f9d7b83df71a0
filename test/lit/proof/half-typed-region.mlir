// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The line that is being typed may come to read the buffer.
func.func @f(%in: memref<4xi32>, %k: i32, %p: i1) {
  %c0 = arith.constant 0 : index
  %tmp = memref.alloc() : memref<4xi32>
  memref.store %k, %tmp[%c0] : memref<4xi32>
  foo.region ins(%in, ) { // information: unknown-dialect
  }
  memref.dealloc %tmp : memref<4xi32>
  return
}
