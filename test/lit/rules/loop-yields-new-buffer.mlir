// These lines would tell Bufferlens that the file is not meant for One-Shot.
// RUN: grep -v '^//' %s > %t.mlir
// RUN: %check-rules %t.mlir | FileCheck %s --check-prefix=FIXED
// RUN: not bufferlens check %t.mlir | FileCheck %s

!row = tensor<8xf32>

func.func @destination_passing(%t: !row, %v: f32, %n: index, %c1: index) -> !row {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> !row {
    %next = tensor.insert %v into %acc[%i] : !row
    scf.yield %next : !row
  }
  return %r : !row
}

// CHECK: error: '%next' is not in the buffer of the carried value '%acc': it lives in '%fresh', which is a new allocation
// CHECK: note: '%fresh' is allocated here
// FIXED-LABEL: @allocation
// FIXED-NOT: tensor.empty
// FIXED: outs(%acc : !row)
func.func @allocation(%t: !row, %n: index, %c1: index) -> !row {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> !row {
    %fresh = tensor.empty() : !row
    %next = linalg.add ins(%acc, %acc : !row, !row) outs(%fresh : !row) -> !row
    scf.yield %next : !row // error: loop-yields-new-buffer
  }
  return %r : !row
}

// A transposition cannot run in place.
// FIXED-LABEL: @needs_a_copy
// FIXED: outs(%fresh :
// FIXED-NEXT: %placed = bufferization.materialize_in_destination %next in %acc
// FIXED-NEXT: scf.yield %placed
func.func @needs_a_copy(%t: tensor<4x4xf32>, %n: index, %c1: index) -> tensor<4x4xf32> {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> tensor<4x4xf32> {
    %fresh = tensor.empty() : tensor<4x4xf32>
    %next = linalg.transpose ins(%acc : tensor<4x4xf32>) outs(%fresh : tensor<4x4xf32>) permutation = [1, 0]
    scf.yield %next : tensor<4x4xf32> // error: loop-yields-new-buffer
  }
  return %r : tensor<4x4xf32>
}

// The size changes, so no fix is safe.
// FIXED-LABEL: @grows
// FIXED: outs(%fresh :
// FIXED-NEXT: scf.yield %next
func.func @grows(%t: tensor<?xf32>, %v: f32, %n: index, %c1: index) -> tensor<?xf32> {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> tensor<?xf32> {
    %fresh = tensor.empty(%i) : tensor<?xf32>
    %next = linalg.fill ins(%v : f32) outs(%fresh : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %next : tensor<?xf32> // error: loop-yields-new-buffer
  }
  return %r : tensor<?xf32>
}

// CHECK: a conflict keeps it out of the buffer of '%acc'
// FIXED-LABEL: @conflict
// FIXED: %old = tensor.extract
// FIXED-NEXT: %new = tensor.insert
// FIXED-NEXT: scf.yield %new, %old
func.func @conflict(%t: !row, %v: f32, %n: index, %c1: index) -> (!row, f32) {
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t, %s = %v) -> (!row, f32) {
    %new = tensor.insert %s into %acc[%i] : !row // warning: out-of-place-copy
    %old = tensor.extract %acc[%c1] : !row
    scf.yield %new, %old : !row, f32 // error: loop-yields-new-buffer
  }
  return %r#0, %r#1 : !row, f32
}

// CHECK: '%y' is not in the buffer of the carried value '%x': it is another carried value, so buffers are swapped
// FIXED-LABEL: @swap
// FIXED-NOT: materialize
// FIXED: scf.yield %y, %x
func.func @swap(%a: !row, %b: !row, %n: index, %c1: index) -> !row {
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!row, !row) {
    scf.yield %y, %x : !row, !row // error: loop-yields-new-buffer, error: loop-yields-new-buffer
  }
  return %r#0 : !row
}

// CHECK: it comes from outside the loop
func.func @outside(%t: !row, %other: !row, %n: index, %c1: index) -> !row {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> !row {
    scf.yield %other : !row // error: loop-yields-new-buffer
  }
  return %r : !row
}

// FIXED-LABEL: @one_branch
// FIXED: linalg.fill ins(%v : f32) outs(%acc : !row)
func.func @one_branch(%t: !row, %v: f32, %n: index, %c1: index, %p: i1) -> !row {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> !row {
    %next = scf.if %p -> !row {
      scf.yield %acc : !row
    } else {
      %fresh = tensor.empty() : !row
      %reset = linalg.fill ins(%v : f32) outs(%fresh : !row) -> !row
      scf.yield %reset : !row
    }
    scf.yield %next : !row // error: loop-yields-new-buffer
  }
  return %r : !row
}

// FIXED-LABEL: @while
// FIXED: outs(%y : !row)
func.func @while(%t: !row, %limit: f32, %i: index) -> !row {
  %r = scf.while (%x = %t) : (!row) -> !row {
    %first = tensor.extract %x[%i] : !row
    %more = arith.cmpf olt, %first, %limit : f32
    scf.condition(%more) %x : !row
  } do {
  ^bb0(%y: !row):
    %fresh = tensor.empty() : !row
    %next = linalg.add ins(%y, %y : !row, !row) outs(%fresh : !row) -> !row
    scf.yield %next : !row // error: loop-yields-new-buffer
  }
  return %r : !row
}

// CHECK: it comes from a loop that yields a new buffer
// FIXED-LABEL: @nested
// FIXED: outs(%acc : !row)
// FIXED-NOT: materialize
func.func @nested(%t: !row, %n: index, %c1: index) -> !row {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%outer = %t) -> !row {
    %s = scf.for %j = %c1 to %n step %c1 iter_args(%acc = %outer) -> !row {
      %fresh = tensor.empty() : !row
      %next = linalg.add ins(%acc, %acc : !row, !row) outs(%fresh : !row) -> !row
      scf.yield %next : !row // error: loop-yields-new-buffer
    }
    scf.yield %s : !row // error: loop-yields-new-buffer
  }
  return %r : !row
}

// The elements off the diagonal come from %base, so %acc cannot take its place.
// FIXED-LABEL: @writes_a_part
// FIXED: outs(%base :
func.func @writes_a_part(%t: tensor<4x4xf32>, %base: tensor<4x4xf32>, %v: f32, %n: index, %c1: index, %d: tensor<4xf32>) -> tensor<4x4xf32> {
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> tensor<4x4xf32> {
    %next = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
        ins(%d : tensor<4xf32>) outs(%base : tensor<4x4xf32>) {
    ^bb0(%x: f32, %unused: f32):
      linalg.yield %x : f32
    } -> tensor<4x4xf32>
    scf.yield %next : tensor<4x4xf32> // error: loop-yields-new-buffer
  }
  return %r : tensor<4x4xf32>
}
