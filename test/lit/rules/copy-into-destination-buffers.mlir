// RUN: %check-rules %s --select=copy-into-destination | FileCheck %s

!m = memref<4xf32>
!mid = memref<4xf32, strided<[1], offset: 2>>
memref.global "private" constant @ones : !m = dense<1.0>
memref.global "private" @state : !m = dense<1.0>

// CHECK-LABEL: @pad
// CHECK-NEXT: %pad = memref.alloc
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: %mid = memref.subview
// CHECK-NEXT: "linalg.exp"(%in, %mid)
// CHECK: }) : (!m, !mid) -> ()
// CHECK-NEXT: linalg.matvec ins(%w, %in : memref<4x4xf32>, !m) outs(%mid : !mid)
// CHECK-NOT: memref.copy
// CHECK: return
func.func @pad(%in: !m, %w: memref<4x4xf32>, %zero: f32) -> memref<8xf32> {
  %t = memref.alloc() : !m
  "linalg.exp"(%in, %t) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %unused: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  }) : (!m, !m) -> ()
  linalg.matvec ins(%w, %in : memref<4x4xf32>, !m) outs(%t : !m)
  %pad = memref.alloc() : memref<8xf32>
  linalg.fill ins(%zero : f32) outs(%pad : memref<8xf32>)
  %mid = memref.subview %pad[2] [4] [1] : memref<8xf32> to !mid
  memref.copy %t, %mid : !m to !mid // hint: copy-into-destination
  memref.dealloc %t : !m
  return %pad : memref<8xf32>
}

// CHECK-LABEL: @refill
// CHECK: %splat = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: linalg.fill ins(%splat : f32) outs(%a : !m)
// CHECK: linalg.fill ins(%v : f32) outs(%b : !m)
func.func @refill(%v: f32, %a: !m, %b: !m) -> f32 {
  %ones = memref.get_global @ones : !m
  memref.copy %ones, %a : !m to !m // hint: copy-into-destination
  %same = memref.alloca() : !m
  linalg.fill ins(%v : f32) outs(%same : !m)
  memref.copy %same, %b : !m to !m // hint: copy-into-destination
  %x = affine.load %same[0] : !m
  return %x : f32
}

func.func @source_changes(%v: f32, %w: f32, %a: !m, %b: !m) {
  %state = memref.get_global @state : !m
  memref.copy %state, %a : !m to !m
  %same = memref.alloca() : !m
  linalg.fill ins(%v : f32) outs(%same : !m)
  affine.for %i = 0 to 4 {
    memref.copy %same, %b : !m to !m
    affine.store %w, %same[%i] : !m
  }
  return
}

func.func @past_linalg(%a: !m) {
  %ones = memref.get_global @ones : !m
  memref.copy %ones, %a : !m to !m
  return
}

func.func @producer_may_read_the_destination(%in: !m, %out: memref<8xf32>) {
  %t = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%t : !m)
  %mid = memref.subview %out[2] [4] [1] : memref<8xf32> to !mid
  memref.copy %t, %mid : !m to !mid
  memref.dealloc %t : !m
  return
}

func.func @destination_is_read_meanwhile(%in: !m, %v: f32) -> (memref<8xf32>, f32) {
  %all = memref.alloc() : memref<8xf32>
  linalg.fill ins(%v : f32) outs(%all : memref<8xf32>)
  %t = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%t : !m)
  %x = affine.load %all[3] : memref<8xf32>
  %mid = memref.subview %all[2] [4] [1] : memref<8xf32> to !mid
  memref.copy %t, %mid : !m to !mid
  memref.dealloc %t : !m
  return %all, %x : memref<8xf32>, f32
}
