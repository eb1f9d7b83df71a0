// RUN: %check-rules %s | FileCheck %s

!any = memref<?xf32, strided<[?], offset: ?>>

// CHECK-LABEL: @absorbed
// CHECK-NEXT: memref.copy %m, %out : memref<4xf32> to memref<4xf32>
func.func @absorbed(%m: memref<4xf32>, %out: memref<4xf32>) {
  %loose = memref.cast %m : memref<4xf32> to memref<?xf32> // hint: redundant-cast
  memref.copy %loose, %out : memref<?xf32> to memref<4xf32>
  return
}

// CHECK-LABEL: @same_layout
// CHECK-NEXT: return %m
func.func @same_layout(%m: memref<4x8xf32>) -> memref<4x8xf32> {
  %same = memref.reinterpret_cast %m to offset: [0], sizes: [4, 8], strides: [8, 1] : memref<4x8xf32> to memref<4x8xf32> // hint: redundant-cast
  return %same : memref<4x8xf32>
}

// CHECK-LABEL: @chained
// CHECK-NEXT: %wide = memref.reinterpret_cast %m
func.func @chained(%m: memref<32xf32>) -> memref<2x16xf32> {
  %grid = memref.reinterpret_cast %m to offset: [0], sizes: [4, 8], strides: [8, 1] : memref<32xf32> to memref<4x8xf32>
  %wide = memref.reinterpret_cast %grid to offset: [0], sizes: [2, 16], strides: [16, 1] : memref<4x8xf32> to memref<2x16xf32> // hint: redundant-cast
  return %wide : memref<2x16xf32>
}

// CHECK-LABEL: @collapsed_twice
// CHECK-NEXT: %flat = memref.collapse_shape %m {{..}}0, 1, 2]]
func.func @collapsed_twice(%m: memref<2x3x?xf32>) -> memref<?xf32> {
  %rows = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x?xf32> into memref<6x?xf32>
  %flat = memref.collapse_shape %rows [[0, 1]] : memref<6x?xf32> into memref<?xf32> // hint: redundant-cast
  return %flat : memref<?xf32>
}

func.func @asserts_a_size(%m: memref<?xf32>, %i: index) -> f32 {
  %four = memref.cast %m : memref<?xf32> to memref<4xf32>
  %x = memref.load %four[%i] : memref<4xf32>
  return %x : f32
}

func.func @stored(%m: memref<4xf32>, %slot: memref<memref<?xf32>>) {
  %loose = memref.cast %m : memref<4xf32> to memref<?xf32>
  memref.store %loose, %slot[] : memref<memref<?xf32>>
  return
}

func.func @same_type_other_size(%m: !any, %n: index) -> !any {
  %front = memref.subview %m[0] [%n] [1] : !any to !any
  return %front : !any
}

func.func @same_type_other_shape(%m: memref<?x?xf32>, %r: index, %c: index) -> memref<?x?xf32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %grid = memref.expand_shape %flat [[0, 1]] output_shape [%r, %c] : memref<?xf32> into memref<?x?xf32>
  return %grid : memref<?x?xf32>
}

// CHECK-LABEL: @no_elements
// CHECK-NEXT: return
func.func @no_elements(%m: memref<0x4xf32>, %out: memref<?x4xf32>) {
  memref.copy %m, %out : memref<0x4xf32> to memref<?x4xf32> // hint: redundant-copy
  return
}
