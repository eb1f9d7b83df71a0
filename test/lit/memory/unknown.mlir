// RUN: bufferlens memory %s | FileCheck %s

// CHECK-LABEL: @foreign_tensors: peak unknown
// CHECK-NEXT: note: tensors are left out
func.func @foreign_tensors(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = "other.abs"(%t) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @foreign_allocator: at least 1 allocation · 0 copies · peak unknown, 16 B seen
// CHECK-NEXT: note: what 'other.alloc' may allocate is not counted
func.func @foreign_allocator() {
  %a = memref.alloca() : memref<4xf32>
  %b = "other.alloc"() : () -> memref<4xf32>
  return
}

// CHECK-LABEL: @foreign_scalar: 1 allocation · 0 copies · peak 16 B
func.func @foreign_scalar() {
  %a = memref.alloca() : memref<4xf32>
  %x = "other.random"() : () -> f32
  return
}

llvm.func @malloc(i64) -> !llvm.ptr

// CHECK-LABEL: @lowered_heap: peak unknown
// CHECK-NEXT: note: it is lowered to LLVM
llvm.func @lowered_heap(%n: i64) -> !llvm.ptr {
  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
  llvm.return %p : !llvm.ptr
}

// CHECK-LABEL: @lowered_stack: peak unknown
llvm.func @lowered_stack(%n: i64) {
  %p = llvm.alloca %n x f32 : (i64) -> !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @handed_on: 2 allocations · 0 copies · peak at most 32 B
// CHECK-NEXT: note: %a escapes
func.func @handed_on() {
  %a = memref.alloc() : memref<4xf32>
  "other.release"(%a) : (memref<4xf32>) -> ()
  %b = memref.alloca() : memref<4xf32>
  return
}

// CHECK-LABEL: @threads:
// CHECK-NEXT: note: iterations that may run in parallel are counted one at a time
func.func @threads() {
  scf.forall (%i) in (8) {
    %a = memref.alloc() : memref<4xf32>
    memref.dealloc %a : memref<4xf32>
  }
  return
}
