// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The clone is needed. Its elements are distinct, and those of its source are one.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %x = memref.alloc() : memref<1xi32>
  memref.store %one, %x[%c0] : memref<1xi32>
  %wide = memref.reinterpret_cast %x to offset: [%c0], sizes: [4], strides: [%c0] : memref<1xi32> to memref<4xi32, strided<[?], offset: ?>>
  %own = bufferization.clone %wide : memref<4xi32, strided<[?], offset: ?>> to memref<4xi32, strided<[?], offset: ?>>
  memref.store %nine, %own[%c0] : memref<4xi32, strided<[?], offset: ?>>
  %v = memref.load %own[%c1] : memref<4xi32, strided<[?], offset: ?>>
  vector.print %v : i32
  memref.dealloc %own : memref<4xi32, strided<[?], offset: ?>>
  memref.dealloc %x : memref<1xi32>
  return
}
