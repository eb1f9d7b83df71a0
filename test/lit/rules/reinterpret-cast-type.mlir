// RUN: %check-rules %s | FileCheck %s
// RUN: cp %s %t.mlir && not bufferlens check --fix --unsafe-fixes %t.mlir
// RUN: grep -v '^//' %t.mlir | FileCheck %s --check-prefix=UNSAFE

func.func private @sink(memref<?x?xf32, strided<[?, ?], offset: ?>>)

// CHECK-LABEL: @vaguer
// CHECK: : memref<?xf32> to memref<2x3xf32, strided<[3, 1], offset: 6>>
// CHECK-NEXT: %cast = memref.cast %v : memref<2x3xf32, strided<[3, 1], offset: 6>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
// CHECK-NEXT: call @sink(%cast)
// CHECK-NEXT: memref.load %v[%i, %i] : memref<2x3xf32, strided<[3, 1], offset: 6>>
func.func @vaguer(%m: memref<?xf32>, %i: index) -> f32 {
  %v = memref.reinterpret_cast %m to offset: [6], sizes: [2, 3], strides: [3, 1] // hint: reinterpret-cast-type
      : memref<?xf32> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  call @sink(%v) : (memref<?x?xf32, strided<[?, ?], offset: ?>>) -> ()
  %x = memref.load %v[%i, %i] : memref<?x?xf32, strided<[?, ?], offset: ?>>
  return %x : f32
}

func.func @exact(%m: memref<?xf32, 3>, %n: index) {
  %a = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32, 3> to memref<4xf32, 3>
  %b = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32, 3> to memref<4xf32, strided<[1]>, 3>
  %c = memref.reinterpret_cast %m to offset: [0], sizes: [%n, %n], strides: [4, 1] : memref<?xf32, 3> to memref<?x?xf32, 3>
  return
}

// CHECK-LABEL: @offset
// CHECK-NEXT: to memref<4xf32, 3>
// UNSAFE-LABEL: @offset
// UNSAFE-NEXT: to memref<4xf32, strided<[1], offset: ?>, 3>
// UNSAFE-NEXT: memref.load %v[%i] : memref<4xf32, strided<[1], offset: ?>, 3>
func.func @offset(%m: memref<?xf32, 3>, %i: index) -> f32 {
  %v = memref.reinterpret_cast %m to offset: [%i], sizes: [4], strides: [1] : memref<?xf32, 3> to memref<4xf32, 3> // error: reinterpret-cast-type
  %x = memref.load %v[%i] : memref<4xf32, 3>
  return %x : f32
}

// UNSAFE-LABEL: @other_contradictions
// UNSAFE-NEXT: to memref<4xf32, 3>
// UNSAFE-NEXT: to memref<5xf32, 3>
// UNSAFE-NEXT: to memref<2x3xf32, 3>
// UNSAFE-NEXT: to memref<2x3xf32, strided<[8, 1]>, 3>
func.func @other_contradictions(%m: memref<?xf32, 3>) {
  %space = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<?xf32, 3> to memref<4xf32> // error: reinterpret-cast-type
  %element = memref.reinterpret_cast %m to offset: [0], sizes: [5], strides: [1] : memref<?xf32, 3> to memref<5xi32, 3> // error: reinterpret-cast-type
  %rank = memref.reinterpret_cast %m to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<?xf32, 3> to memref<6xf32, 3> // error: reinterpret-cast-type
  %stride = memref.reinterpret_cast %m to offset: [0], sizes: [2, 3], strides: [8, 1] : memref<?xf32, 3> to memref<2x3xf32, 3> // error: reinterpret-cast-type
  return
}

// No type would make these operands right.
func.func @malformed(%m: memref<?xf32>) {
  %v = memref.reinterpret_cast %m to offset: [0], sizes: [2, 3], strides: [1] : memref<?xf32> to memref<2x3xf32> // error: verifier
  return
}
