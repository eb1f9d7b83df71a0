// RUN: %check-rules %s --unsafe-fixes --ignore=alloc-in-loop | FileCheck %s
// RUN: sed 's/RUN[:].*//' %s | not bufferlens check - | FileCheck %s --check-prefix=TEXT
// RUN: rm -rf %t && mkdir %t && sed 's/RUN[:].*//' %s > %t/case.mlir
// RUN: echo '{"deallocation": "pipeline"}' > %t/.bufferlens.json
// RUN: bufferlens check %t/case.mlir | FileCheck %s --allow-empty --check-prefix=PIPELINE
// RUN: echo '{"deallocation": "manual"}' > %t/.bufferlens.json
// RUN: not bufferlens check %t/case.mlir | FileCheck %s --check-prefix=MANUAL
// PIPELINE-NOT: [leak]
// MANUAL: warning: '%forgotten' is never freed

!row = memref<8xf32>
func.func private @use(!row)
func.func private @make() -> !row

// CHECK-LABEL: @frees_nothing
// CHECK: call @use
// CHECK-NEXT: memref.dealloc %forgotten
// CHECK-NEXT: call @use(%other)
func.func @frees_nothing(%other: !row) {
  %forgotten = call @make() : () -> !row // hint: leak
  call @use(%forgotten) : (!row) -> ()
  call @use(%other) : (!row) -> ()
  return
}

// TEXT: warning: '%m' is not freed when '%p' is false
// CHECK-LABEL: @one_exit_forgets
// CHECK: ^early:
// CHECK-NEXT: memref.dealloc %m
func.func @one_exit_forgets(%p: i1) {
  %m = memref.alloc() : !row // warning: leak
  call @use(%m) : (!row) -> ()
  cf.cond_br %p, ^tidy, ^early
^tidy:
  memref.dealloc %m : !row
  return
^early:
  return
}

// CHECK-LABEL: @no_else
// CHECK-COUNT-2: memref.dealloc %m
func.func @no_else(%p: i1) {
  %m = memref.alloc() : !row // warning: leak
  call @use(%m) : (!row) -> ()
  scf.if %p {
    memref.dealloc %m : !row
  }
  return
}

// CHECK-LABEL: @in_a_loop
// CHECK: call @use
// CHECK-NEXT: memref.dealloc %m
// CHECK-NEXT: }
func.func @in_a_loop(%n: index) {
  affine.for %i = 0 to %n {
    %m = memref.alloc() : !row // hint: leak
    func.call @use(%m) : (!row) -> ()
  }
  return
}

// CHECK-LABEL: @yielded
// CHECK: call @use
// CHECK-NEXT: memref.dealloc %m
// CHECK-NEXT: return
func.func @yielded(%p: i1) {
  %m = scf.if %p -> !row {
    %a = memref.alloc() : !row // hint: leak
    scf.yield %a : !row
  } else {
    %b = func.call @make() : () -> !row // hint: leak
    scf.yield %b : !row
  }
  call @use(%m) : (!row) -> ()
  return
}

// CHECK-LABEL: @overwritten_each_iteration
func.func @overwritten_each_iteration(%first: !row, %n: index) {
  %last = affine.for %i = 0 to %n iter_args(%held = %first) -> !row {
    %next = memref.alloc() : !row // warning: leak
    func.call @use(%next) : (!row) -> ()
    affine.yield %next : !row
  }
  memref.dealloc %last : !row
  return
}

// The fix would not know which dealloc to write.
// CHECK-LABEL: @another_allocator
// CHECK-NOT: dealloc
// CHECK: return
func.func @another_allocator() {
  %m = gpu.alloc () : !row // hint: leak
  call @use(%m) : (!row) -> ()
  return
}

// None of the rest is reported.

func.func @stored(%slot: memref<!row>) {
  %m = memref.alloc() : !row
  memref.store %m, %slot[] : memref<!row>
  return
}

func.func @address_taken() -> index {
  %m = memref.alloc() : !row
  %address = memref.extract_aligned_pointer_as_index %m : !row -> index
  return %address : index
}

func.func @becomes_a_tensor() -> tensor<8xf32> {
  %m = memref.alloc() : !row
  %t = bufferization.to_tensor %m restrict writable : !row to tensor<8xf32>
  return %t : tensor<8xf32>
}

func.func @aborts(%p: i1) -> !row {
  %m = memref.alloc() : !row
  cf.cond_br %p, ^fine, ^fatal
^fine:
  return %m : !row
^fatal:
  llvm.unreachable
}

func.func @flag_travels_with_buffer(%lent: !row, %n: index) {
  %true = arith.constant true
  %false = arith.constant false
  %r:2 = affine.for %i = 0 to %n iter_args(%held = %lent, %owned = %false) -> (!row, i1) {
    %next = memref.alloc() : !row
    func.call @use(%next) : (!row) -> ()
    bufferization.dealloc (%held : !row) if (%owned)
    affine.yield %next, %true : !row, i1
  }
  bufferization.dealloc (%r#0 : !row) if (%r#1)
  return
}

func.func @freed_asynchronously() {
  %m = memref.alloc() : !row
  %done = async.execute {
    func.call @use(%m) : (!row) -> ()
    memref.dealloc %m : !row
    async.yield
  }
  async.await %done : !async.token
  return
}
