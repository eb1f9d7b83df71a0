// RUN: %check-rules %s --select=dead-write | FileCheck %s

!m = memref<4xf32>
!low = memref<2xf32, strided<[1]>>
!high = memref<2xf32, strided<[1], offset: 2>>

// CHECK-LABEL: @by_two_halves
// CHECK-NOT: linalg.fill
// CHECK: return
func.func @by_two_halves(%v: f32, %half: memref<2xf32>) -> !m {
  %a = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%a : !m) // hint: dead-write
  %low = memref.subview %a[0] [2] [1] : !m to !low
  %high = memref.subview %a[2] [2] [1] : !m to !high
  memref.copy %half, %low : memref<2xf32> to !low
  memref.copy %half, %high : memref<2xf32> to !high
  return %a : !m
}

// CHECK-LABEL: @only_another_part_is_read
// CHECK: affine.store %v, %a[0]
// CHECK-NOT: affine.store
// CHECK: return
func.func @only_another_part_is_read(%v: f32) -> f32 {
  %a = memref.alloca() : !m
  affine.store %v, %a[0] : !m
  affine.store %v, %a[1] : !m // hint: dead-write
  %x = affine.load %a[0] : !m
  return %x : f32
}

func.func @by_the_same_half_twice(%v: f32, %half: memref<2xf32>) -> !m {
  %a = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%a : !m)
  %low = memref.subview %a[0] [2] [1] : !m to !low
  memref.copy %half, %low : memref<2xf32> to !low // hint: dead-write
  memref.copy %half, %low : memref<2xf32> to !low
  return %a : !m
}

func.func @masked_or_conditional(%v: f32, %all: vector<4xf32>, %mask: vector<4xi1>, %p: i1, %out: !m) {
  %c0 = arith.constant 0 : index
  linalg.fill ins(%v : f32) outs(%out : !m)
  vector.maskedstore %out[%c0], %mask, %all : !m, vector<4xi1>, vector<4xf32>
  scf.if %p {
    vector.store %all, %out[%c0] : !m, vector<4xf32>
  }
  return
}

func.func @read_through_another_argument(%v: f32, %out: !m, %in: !m) -> f32 {
  linalg.fill ins(%v : f32) outs(%out : !m)
  %x = affine.load %in[0] : !m
  linalg.fill ins(%x : f32) outs(%out : !m)
  return %x : f32
}

func.func @read_by_the_next_iteration(%v: f32) {
  %a = memref.alloca() : !m
  affine.store %v, %a[0] : !m
  affine.for %i = 0 to 4 {
    %x = affine.load %a[0] : !m
    vector.print %x : f32
    %y = arith.addf %x, %v : f32
    affine.store %y, %a[0] : !m
  }
  return
}
