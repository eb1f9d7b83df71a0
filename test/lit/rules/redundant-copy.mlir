// RUN: %check-rules %s | FileCheck %s

!row = memref<8xf32>
!part = memref<2xf32, strided<[1], offset: ?>>
func.func private @external(!row)

// CHECK-LABEL: @onto_itself
// CHECK-NOT: memref.copy %a, %b
// CHECK: memref.copy %a, %c
func.func @onto_itself(%m: !row, %i: index, %j: index) {
  %a = memref.subview %m[%i] [2] [1] : !row to !part
  %b = memref.subview %m[%i] [2] [1] : !row to !part
  %c = memref.subview %m[%j] [2] [1] : !row to !part
  memref.copy %a, %b : !part to !part // warning: redundant-copy
  memref.copy %a, %c : !part to !part
  return
}

// CHECK-LABEL: @overwritten
// CHECK-NEXT: linalg.fill
func.func @overwritten(%in: !row, %out: !row, %v: f32) {
  memref.copy %in, %out : !row to !row // warning: redundant-copy
  linalg.fill ins(%v : f32) outs(%out : !row)
  return
}

// CHECK-LABEL: @staged_and_only_read
// CHECK-NEXT: memref.load %in
// CHECK-NEXT: return
func.func @staged_and_only_read(%in: !row, %i: index) -> f32 {
  %tmp = memref.alloc() {alignment = 64} : !row
  memref.copy %in, %tmp : !row to !row // warning: redundant-copy
  %x = memref.load %tmp[%i] : !row
  memref.dealloc %tmp : !row
  return %x : f32
}

// CHECK-LABEL: @built_then_copied
// CHECK-NEXT: linalg.fill ins(%v : f32) outs(%out
// CHECK-NEXT: return
func.func @built_then_copied(%out: !row, %v: f32) {
  %tmp = memref.alloc() : !row
  linalg.fill ins(%v : f32) outs(%tmp : !row)
  memref.copy %tmp, %out : !row to !row // warning: redundant-copy
  memref.dealloc %tmp : !row
  return
}

// None of the rest is reported. In the first three, two arguments may be one buffer.

func.func @staged_across_a_write(%in: !row, %out: !row, %i: index, %v: f32) -> f32 {
  %tmp = memref.alloc() : !row
  memref.copy %in, %tmp : !row to !row
  memref.store %v, %out[%i] : !row
  %x = memref.load %tmp[%i] : !row
  memref.dealloc %tmp : !row
  return %x : f32
}

func.func @built_from_an_argument(%in: memref<4x4xf32>, %out: memref<4x4xf32>) {
  %tmp = memref.alloc() : memref<4x4xf32>
  linalg.transpose ins(%in : memref<4x4xf32>) outs(%tmp : memref<4x4xf32>) permutation = [1, 0]
  memref.copy %tmp, %out : memref<4x4xf32> to memref<4x4xf32>
  memref.dealloc %tmp : memref<4x4xf32>
  return
}

func.func @read_before_overwritten(%in: !row, %out: !row, %other: !row, %i: index) {
  memref.copy %in, %out : !row to !row
  %x = memref.load %other[%i] : !row
  linalg.fill ins(%x : f32) outs(%out : !row)
  return
}

func.func @overwritten_on_one_path(%in: !row, %out: !row, %p: i1, %v: f32) {
  memref.copy %in, %out : !row to !row
  scf.if %p {
    linalg.fill ins(%v : f32) outs(%out : !row)
  }
  return
}

func.func @packs(%in: !part, %i: index) -> f32 {
  %tmp = memref.alloc() : memref<2xf32>
  memref.copy %in, %tmp : !part to memref<2xf32>
  %x = memref.load %tmp[%i] : memref<2xf32>
  memref.dealloc %tmp : memref<2xf32>
  return %x : f32
}

func.func @aligns(%in: !row, %i: index) -> vector<8xf32> {
  %tmp = memref.alloc() {alignment = 64} : !row
  memref.copy %in, %tmp : !row to !row
  %x = vector.load %tmp[%i] {alignment = 32} : !row, vector<8xf32>
  memref.dealloc %tmp : !row
  return %x : vector<8xf32>
}
