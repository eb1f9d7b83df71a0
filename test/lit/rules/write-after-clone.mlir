// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

!row = memref<?xf32>
func.func private @external(!row)

// CHECK-LABEL: @clone_written
// CHECK: %[[SIZE:.*]] = memref.dim %in
// CHECK-NEXT: %scratch = memref.alloc(%[[SIZE]])
// CHECK-NEXT: memref.copy %in, %scratch
func.func @clone_written(%in: !row, %i: index, %v: f32) -> (f32, !row) {
  %scratch = bufferization.clone %in : !row to !row
  memref.store %v, %scratch[%i] : !row // warning: write-after-clone
  %x = memref.load %in[%i] : !row
  return %x, %scratch : f32, !row
}

func.func @source_written(%in: !row, %v: f32) -> !row {
  %before = bufferization.clone %in : !row to !row
  linalg.fill ins(%v : f32) outs(%in : !row) // warning: write-after-clone
  return %before : !row
}

func.func @read_in_the_next_iteration(%in: !row, %n: index) -> !row {
  %c0 = arith.constant 0 : index
  %shifted = bufferization.clone %in : !row to !row
  affine.for %i = 0 to %n {
    %x = memref.load %in[%c0] : !row
    memref.store %x, %shifted[%i] : !row // warning: write-after-clone
  }
  return %shifted : !row
}

func.func @other_side_not_read(%in: !row, %i: index, %v: f32) -> !row {
  %mine = bufferization.clone %in : !row to !row
  memref.store %v, %mine[%i] : !row
  return %mine : !row
}

func.func @on_different_paths(%in: !row, %p: i1, %i: index, %v: f32) -> !row {
  %mine = bufferization.clone %in : !row to !row
  scf.if %p {
    memref.store %v, %mine[%i] : !row
  } else {
    func.call @external(%in) : (!row) -> ()
  }
  return %mine : !row
}

func.func @write_only_assumed(%in: !row) -> !row {
  %mine = bufferization.clone %in : !row to !row
  call @external(%in) : (!row) -> ()
  return %mine : !row
}
