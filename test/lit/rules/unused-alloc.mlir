// RUN: %check-rules %s | FileCheck %s

!row = memref<8xf32>
func.func private @external(!row)

// CHECK-LABEL: @only_written
// CHECK-NEXT: return
func.func @only_written(%in: !row, %p: i1, %i: index, %v: f32) {
  %m = memref.alloc() : !row // warning: unused-alloc
  linalg.fill ins(%v : f32) outs(%m : !row)
  memref.copy %in, %m : !row to !row
  %loose = memref.cast %m : !row to memref<?xf32> // hint: redundant-cast
  memref.store %v, %loose[%i] : memref<?xf32>
  scf.if %p {
    memref.dealloc %m : !row
  } else {
    memref.dealloc %loose : memref<?xf32>
  }
  return
}

// Its ops are not modelled, so the fix is unsafe.
// CHECK-LABEL: @another_allocator
// CHECK-NEXT: gpu.alloc
func.func @another_allocator() {
  %m = gpu.alloc () : !row // warning: unused-alloc
  gpu.dealloc %m : !row
  return
}

func.func @passed_on() {
  %m = memref.alloc() : !row
  call @external(%m) : (!row) -> ()
  memref.dealloc %m : !row
  return
}

func.func @measured(%n: index, %i: index) -> index {
  %m = memref.alloc(%n) : memref<?xf32>
  %size = memref.dim %m, %i : memref<?xf32>
  memref.dealloc %m : memref<?xf32>
  return %size : index
}

func.func @may_write_another(%other: !row, %p: i1, %v: f32) {
  %m = memref.alloc() : !row
  %either = arith.select %p, %m, %other : !row
  linalg.fill ins(%v : f32) outs(%either : !row)
  memref.dealloc %m : !row
  return
}

#each = affine_map<(i) -> (i)>
func.func @written_with_another(%out: !row, %v: f32) {
  %m = memref.alloc() : !row
  linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]} outs(%m, %out : !row, !row) {
  ^element(%a: f32, %b: f32):
    linalg.yield %v, %v : f32, f32
  }
  memref.dealloc %m : !row
  return
}

func.func @dead_alloca() {
  %slot = memref.alloca() : memref<4xf32> // hint: unused-alloc
  return
}
