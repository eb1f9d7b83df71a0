// RUN: %check-rules %s --select=late-dealloc | FileCheck %s

!m = memref<4xf32>
func.func private @use(%m: !m) {
  %x = affine.load %m[0] : !m
  vector.print %x : f32
  return
}

// CHECK-LABEL: @under_a_true_condition
// CHECK: call @use(%a)
// CHECK-NEXT: memref.dealloc %a
// CHECK-NOT: scf.if
// CHECK: return
func.func @under_a_true_condition(%v: f32) {
  %true = arith.constant true
  %a = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%a : !m)
  call @use(%a) : (!m) -> ()
  %b = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%b : !m)
  call @use(%b) : (!m) -> ()
  scf.if %true {
    memref.dealloc %a : !m // hint: late-dealloc
  }
  memref.dealloc %b : !m
  return
}

// CHECK-LABEL: @under_an_ownership_flag
// CHECK: call @use(%r#0)
// CHECK-NEXT: memref.extract_strided_metadata
// CHECK-NEXT: scf.if %r#1
// CHECK: %b = memref.alloc
func.func @under_an_ownership_flag(%p: i1, %in: !m, %v: f32) {
  %true = arith.constant true
  %false = arith.constant false
  %r:2 = scf.if %p -> (!m, i1) {
    %a = memref.alloc() : !m
    linalg.fill ins(%v : f32) outs(%a : !m)
    scf.yield %a, %true : !m, i1
  } else {
    scf.yield %in, %false : !m, i1
  }
  call @use(%r#0) : (!m) -> ()
  %b = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%b : !m)
  call @use(%b) : (!m) -> ()
  %base:4 = memref.extract_strided_metadata %r#0 : !m -> memref<f32>, index, index, index
  scf.if %r#1 {
    memref.dealloc %base#0 : memref<f32> // hint: late-dealloc
  }
  memref.dealloc %b : !m
  return
}

// CHECK-LABEL: @made_early
// CHECK: memref.dealloc %a
// CHECK-NEXT: %zeros = memref.alloc() : !m // the accumulator
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: call @use(%zeros)
func.func @made_early(%v: f32) {
  %zeros = memref.alloc() : !m // the accumulator
  linalg.fill ins(%v : f32) outs(%zeros : !m)
  %a = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%a : !m)
  call @use(%a) : (!m) -> ()
  memref.dealloc %a : !m
  call @use(%zeros) : (!m) -> ()
  memref.dealloc %zeros : !m // hint: late-dealloc
  return
}

func.func @nothing_is_allocated_meanwhile(%v: f32, %other: !m) {
  %a = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%a : !m)
  call @use(%a) : (!m) -> ()
  call @use(%other) : (!m) -> ()
  memref.dealloc %a : !m
  return
}

func.func @used_again_through_a_select(%p: i1, %v: f32) {
  %a = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%a : !m)
  %b = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%b : !m)
  %either = arith.select %p, %a, %b : !m
  %c = memref.alloc() : !m
  linalg.exp ins(%either : !m) outs(%c : !m)
  call @use(%c) : (!m) -> ()
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  memref.dealloc %c : !m
  return
}

func.func @its_address_is_compared(%v: f32) -> i1 {
  %a = memref.alloc() : !m
  %first = memref.extract_aligned_pointer_as_index %a : !m -> index
  %b = memref.alloc() : !m
  %second = memref.extract_aligned_pointer_as_index %b : !m -> index
  %same = arith.cmpi eq, %first, %second : index
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  return %same : i1
}
