// RUN: %check-rules %s --unsafe-fixes | FileCheck %s
// RUN: not bufferlens check %s | FileCheck %s --check-prefix=TEXT

!row = memref<8xf32>
!head = memref<4xf32, strided<[1]>>
func.func private @external(!row)
func.func private @ignores(%m: !row) {
  return
}
func.func private @release(%m: !row) {
  memref.dealloc %m : !row
  return
}
func.func private @release_if(%m: !row, %p: i1) {
  scf.if %p {
    memref.dealloc %m : !row
  }
  return
}

// TEXT: error: '%head' is read after it was freed
// TEXT: note: '%m' is allocated here
// TEXT: note: '%head' is a view of '%m'
// TEXT: note: '%m' is freed here
// CHECK-LABEL: @through_view
// CHECK: memref.load
// CHECK-NEXT: memref.dealloc %m
func.func @through_view(%i: index) -> f32 {
  %m = memref.alloc() : !row
  %head = memref.subview %m[0] [4] [1] : !row to !head
  memref.dealloc %m : !row
  %x = memref.load %head[%i] : !head // error: use-after-free
  return %x : f32
}

// TEXT: warning: '%m' is written after it was freed when '%p' is true
// TEXT: note: '%m' is freed here when '%p' is true
func.func @on_one_path(%m: !row, %p: i1, %i: index, %v: f32) {
  scf.if %p {
    memref.dealloc %m : !row
  }
  memref.store %v, %m[%i] : !row // warning: use-after-free
  return
}

// CHECK-LABEL: @returned
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @returned() -> !row {
  %m = memref.alloc() : !row
  memref.dealloc %m : !row
  return %m : !row // error: use-after-free
}

func.func @through_select(%a: !row, %b: !row, %p: i1) {
  %either = arith.select %p, %a, %b : !row
  memref.dealloc %a : !row
  call @external(%either) : (!row) -> () // warning: use-after-free
  return
}

func.func @freed_by_callee(%m: !row) {
  call @release(%m) : (!row) -> ()
  call @ignores(%m) : (!row) -> ()
  call @external(%m) : (!row) -> () // error: use-after-free
  return
}

func.func @after_realloc(%small: !row, %i: index, %v: f32) -> memref<16xf32> {
  %large = memref.realloc %small : !row to memref<16xf32>
  memref.store %v, %small[%i] : !row // error: use-after-free
  return %large : memref<16xf32>
}

func.func @another_allocator(%out: !row) {
  %m = gpu.alloc () : !row
  gpu.dealloc %m : !row
  memref.copy %m, %out : !row to !row // error: use-after-free
  return
}

func.func @in_a_parallel_loop(%m: !row, %v: f32) {
  memref.dealloc %m : !row
  scf.forall (%i) in (8) {
    memref.store %v, %m[%i] : !row // error: use-after-free
  }
  return
}

func.func @through_switch(%a: !row, %b: !row, %k: index) {
  %m = scf.index_switch %k -> !row
  case 3 {
    scf.yield %a : !row
  }
  default {
    scf.yield %b : !row
  }
  memref.dealloc %a : !row
  // TEXT: '%m' is used after it was freed when '%k' is 3
  call @external(%m) : (!row) -> () // warning: use-after-free
  return
}

// None of the rest is reported.

func.func @tests_agree(%m: !row, %p: i1) {
  %true = arith.constant true
  %not = arith.xori %p, %true : i1
  scf.if %p {
    memref.dealloc %m : !row
  }
  scf.if %not {
    func.call @external(%m) : (!row) -> ()
  }
  return
}

func.func @ranges_do_not_meet(%m: !row, %n: index) {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %small = arith.cmpi slt, %n, %c4 : index
  %large = arith.cmpi slt, %c8, %n : index
  scf.if %small {
    memref.dealloc %m : !row
  }
  scf.if %large {
    func.call @external(%m) : (!row) -> ()
  }
  return
}

func.func @freed_only_without_iterations(%m: !row, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %none = arith.cmpi eq, %n, %c0 : index
  scf.if %none {
    memref.dealloc %m : !row
  }
  scf.for %i = %c0 to %n step %c1 {
    func.call @external(%m) : (!row) -> ()
  }
  return
}

func.func @freed_in_the_last_iteration(%m: !row) {
  %c7 = arith.constant 7 : index
  affine.for %i = 0 to 8 {
    func.call @external(%m) : (!row) -> ()
    %last = arith.cmpi eq, %i, %c7 : index
    scf.if %last {
      memref.dealloc %m : !row
    }
  }
  return
}

func.func @only_the_descriptor(%m: memref<?xf32>, %i: index) -> index {
  memref.dealloc %m : memref<?xf32>
  %size = memref.dim %m, %i : memref<?xf32>
  return %size : index
}

func.func @callee_may_free(%m: !row, %p: i1) {
  call @release_if(%m, %p) : (!row, i1) -> ()
  call @external(%m) : (!row) -> ()
  return
}

func.func @retained(%a: !row) {
  %true = arith.constant true
  %b = memref.assume_alignment %a, 16 : !row
  %either = arith.select %true, %b, %a : !row
  %owns = bufferization.dealloc (%a : !row) if (%true) retain (%either : !row)
  call @external(%a) : (!row) -> ()
  return
}
