// RUN: %check-rules %s | FileCheck %s
// RUN: cp %s %t.mlir && not bufferlens check --fix --unsafe-fixes %t.mlir
// RUN: grep -v '^ *//' %t.mlir | FileCheck %s --check-prefix=UNSAFE

!tail = memref<4xf32, strided<[1], offset: 4>>
!tile = memref<4xf32, strided<[1], offset: ?>>

// CHECK-LABEL: @static
// CHECK: offset: [0]
// UNSAFE-LABEL: @static
// UNSAFE: offset: [4], sizes: [2, 2]
// UNSAFE-NEXT: memref.load %r[%i, %i] : memref<2x2xf32, strided<[2, 1], offset: 4>>
func.func @static(%m: memref<8xf32>, %i: index) -> f32 {
  %tail = memref.subview %m[4] [4] [1] : memref<8xf32> to !tail
  %r = memref.reinterpret_cast %tail to offset: [0], sizes: [2, 2], strides: [2, 1] : !tail to memref<2x2xf32> // warning: dropped-offset
  %x = memref.load %r[%i, %i] : memref<2x2xf32>
  return %x : f32
}

// UNSAFE-LABEL: @dynamic
// UNSAFE: memref.extract_strided_metadata %tile
// UNSAFE-NEXT: offset: [%{{.+}}], sizes: [2, 2]
func.func @dynamic(%m: memref<8xf32>, %i: index) -> f32 {
  %tile = memref.subview %m[%i] [4] [1] : memref<8xf32> to !tile
  %any = memref.cast %tile : !tile to memref<*xf32> // hint: redundant-cast
  %r = memref.reinterpret_cast %any to offset: [0], sizes: [2, 2], strides: [2, 1] : memref<*xf32> to memref<2x2xf32> // warning: dropped-offset
  %x = memref.load %r[%i, %i] : memref<2x2xf32>
  return %x : f32
}

// The function's type leaves no room for a fix.
// UNSAFE-LABEL: @returned
// UNSAFE-NEXT: offset: [0]
func.func @returned(%tail: !tail) -> memref<2x2xf32> {
  %r = memref.reinterpret_cast %tail to offset: [0], sizes: [2, 2], strides: [2, 1] : !tail to memref<2x2xf32> // warning: dropped-offset
  return %r : memref<2x2xf32>
}

func.func @meant(%m: memref<8xf32>, %tail: !tail, %argument: !tile, %i: index) {
  %kept = memref.reinterpret_cast %tail to offset: [4], sizes: [4], strides: [1] : !tail to !tail // hint: redundant-cast
  %whole = memref.reinterpret_cast %tail to offset: [0], sizes: [8], strides: [1] : !tail to memref<8xf32>
  %tile = memref.subview %m[%i] [4] [1] : memref<8xf32> to !tile
  %computed = memref.reinterpret_cast %tile to offset: [%i], sizes: [4], strides: [1] : !tile to !tile
  %c0 = arith.constant 0 : index
  %head = memref.subview %m[%c0] [4] [1] : memref<8xf32> to !tile
  %first = memref.reinterpret_cast %head to offset: [0], sizes: [4], strides: [1] : !tile to memref<4xf32> // hint: redundant-cast
  %plain = memref.reinterpret_cast %argument to offset: [0], sizes: [4], strides: [1] : !tile to memref<4xf32>
  return
}
