// RUN: bufferlens preview --steps --pipeline='cse,symbol-dce,canonicalize,func.func(promote-buffers-to-stack),cse' %s > %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: bufferlens preview --steps --diff %s | FileCheck %s --check-prefix=DIFF

// The listing opens as a dump.
// RUN: bufferlens check --select=syntax,verifier %t.mlir

// A registered pipeline shows its own passes, and their patterns.
// RUN: bufferlens preview --steps --pipeline=dealloc %s | FileCheck %s --check-prefix=INNER

// CHECK: IR Dump Before any pass
// CHECK-NEXT: allocations 2, copies 2, clones 0, deallocs 0
// CHECK: Unchanged by cse, symbol-dce
// CHECK: IR Dump After canonicalize
// CHECK-NEXT: allocations 2, copies 1 (-1), clones 0, deallocs 0
func.func @f(%in: memref<4xf32>, %i: index) -> (memref<4xf32>, f32) {
  %kept = memref.alloc() : memref<4xf32>
  %small = memref.alloc() : memref<4xf32>
  memref.copy %in, %small : memref<4xf32> to memref<4xf32>
  // CHECK-DAG: FoldSelfCopy at line [[@LINE+1]]
  memref.copy %kept, %kept : memref<4xf32> to memref<4xf32>
  %zero = arith.constant 0 : index
  // CHECK-DAG: fold arith.addi at line [[@LINE+1]]
  %j = arith.addi %i, %zero : index
  %x = memref.load %small[%j] : memref<4xf32>
  return %kept, %x : memref<4xf32>, f32
}
// CHECK: IR Dump After func.func(promote-buffers-to-stack)
// CHECK-NEXT: allocations 1 (-1), copies 1
// CHECK: Unchanged by cse

// DIFF: IR Dump After canonicalize
// DIFF: {{^}}-    memref.copy %kept, %kept

// INNER: Unchanged by expand-realloc
// INNER: IR Dump After canonicalize
// INNER: FoldSelfCopy at line
// INNER: IR Dump After ownership-based-buffer-deallocation
// INNER: IR Dump After bufferization-lower-deallocations
// INNER-NEXT: deallocs 1
