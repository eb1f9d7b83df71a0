// These lines would tell Bufferlens that the file is not meant for One-Shot.
// RUN: grep -v '^//' %s > %t.mlir
// RUN: %check-rules %t.mlir | FileCheck %s --check-prefix=FIXED
// RUN: not bufferlens check %t.mlir | FileCheck %s

// CHECK: warning: bufferization copies '%t' (256 B): a later read needs what a write would destroy
// CHECK: note: '%t' is defined here
// CHECK: note: '%t' is read here, and needs the old contents
// CHECK: move the read of '%t' above the write
// FIXED-LABEL: @read_later
// FIXED-NEXT: %j = arith.addi
// FIXED-NEXT: %old = tensor.extract
// FIXED-NEXT: %new = tensor.insert
func.func @read_later(%t: tensor<64xf32>, %v: f32, %i: index) -> (tensor<64xf32>, f32) {
  %new = tensor.insert %v into %t[%i] : tensor<64xf32> // warning: out-of-place-copy
  %j = arith.addi %i, %i : index
  %old = tensor.extract %t[%j] : tensor<64xf32>
  return %new, %old : tensor<64xf32>, f32
}

func.func @read_first(%t: tensor<?xf32>, %v: f32, %i: index) -> (tensor<?xf32>, f32) {
  %old = tensor.extract %t[%i] : tensor<?xf32>
  %new = tensor.insert %v into %t[%i] : tensor<?xf32>
  return %new, %old : tensor<?xf32>, f32
}

// CHECK: copies '%t' (? × 32 B)
// FIXED-LABEL: @read_needs_the_write
// FIXED-NEXT: tensor.insert
func.func @read_needs_the_write(%t: tensor<?x4xindex>, %i: index) -> index {
  %new = tensor.insert %i into %t[%i, %i] : tensor<?x4xindex> // warning: out-of-place-copy
  %j = tensor.extract %new[%i, %i] : tensor<?x4xindex>
  %old = tensor.extract %t[%j, %j] : tensor<?x4xindex>
  return %old : index
}

// Moving one of the reads would leave the copy.
// FIXED-LABEL: @also_returned
// FIXED-NEXT: tensor.insert
func.func @also_returned(%t: tensor<4xf32>, %v: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>, f32) {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32> // warning: out-of-place-copy
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %t, %old : tensor<4xf32>, tensor<4xf32>, f32
}

// The read is out of bounds unless the assertion holds.
// FIXED-LABEL: @guarded_read
// FIXED-NEXT: tensor.insert
func.func @guarded_read(%t: tensor<?xf32>, %v: f32, %i: index, %j: index, %fits: i1) -> (tensor<?xf32>, f32) {
  %new = tensor.insert %v into %t[%i] : tensor<?xf32> // warning: out-of-place-copy
  cf.assert %fits, "out of bounds"
  %old = tensor.extract %t[%j] : tensor<?xf32>
  return %new, %old : tensor<?xf32>, f32
}

// CHECK: copies '%ones' (16 B): its buffer is read-only
// CHECK: note: '%ones' is a constant
func.func @constant(%v: f32, %i: index) -> tensor<4xf32> {
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %new = tensor.insert %v into %ones[%i] : tensor<4xf32> // warning: out-of-place-copy
  return %new : tensor<4xf32>
}

// CHECK: note: '%t' is read-only, by 'bufferization.writable = false'
func.func @argument(%t: tensor<4xf32> {bufferization.writable = false}, %v: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32> // warning: out-of-place-copy
  return %new : tensor<4xf32>
}

// CHECK: note: '%t' is read-only, since its 'to_tensor' is not 'writable'
func.func @from_buffer(%m: memref<4xf32>, %v: f32, %i: index) -> tensor<4xf32> {
  %t = bufferization.to_tensor %m restrict : memref<4xf32> to tensor<4xf32>
  %new = tensor.insert %v into %t[%i] : tensor<4xf32> // warning: out-of-place-copy
  return %new : tensor<4xf32>
}

func.func @allocates_without_a_copy(%t: tensor<4xf32>, %v: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %filled = linalg.fill ins(%v : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %filled, %t : tensor<4xf32>, tensor<4xf32>
}

func.func @nothing_to_copy(%v: f32, %w: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %e = tensor.empty() : tensor<4xf32>
  %a = tensor.insert %v into %e[%i] : tensor<4xf32>
  %b = tensor.insert %w into %e[%i] : tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// CHECK: copies '%t' (16 B, on each iteration of the loop): the next iteration needs
func.func @in_a_loop(%t: tensor<4xf32>, %v: f32, %n: index, %c1: index) {
  scf.for %i = %c1 to %n step %c1 {
    %new = tensor.insert %v into %t[%i] : tensor<4xf32> // warning: out-of-place-copy
    %x = tensor.extract %new[%c1] : tensor<4xf32>
    vector.print %x : f32
  }
  return
}

func.func private @sets(%t: tensor<4xf32>, %v: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

func.func private @gets(%t: tensor<4xf32>, %i: index) -> f32 {
  %x = tensor.extract %t[%i] : tensor<4xf32>
  return %x : f32
}

// FIXED-LABEL: @calls
// FIXED-NEXT: call @gets
// FIXED-NEXT: %old = tensor.extract
// FIXED-NEXT: call @sets
func.func @calls(%t: tensor<4xf32>, %i: index) -> (tensor<4xf32>, f32) {
  %x = call @gets(%t, %i) : (tensor<4xf32>, index) -> f32
  %new = call @sets(%t, %x, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32> // warning: out-of-place-copy
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %new, %old : tensor<4xf32>, f32
}

func.func @tile_in_place(%t: tensor<8xf32>, %v: f32, %i: index) -> tensor<8xf32> {
  %tile = tensor.extract_slice %t[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %new = tensor.insert %v into %tile[%i] : tensor<4xf32>
  %all = tensor.insert_slice %new into %t[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %all : tensor<8xf32>
}

// CHECK: copies this slice of '%t' (16 B)
func.func @tile_moves(%t: tensor<8xf32>, %v: f32, %i: index) -> tensor<8xf32> {
  %tile = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<4xf32> // warning: out-of-place-copy
  %new = tensor.insert %v into %tile[%i] : tensor<4xf32>
  %all = tensor.insert_slice %new into %t[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %all : tensor<8xf32>
}

func.func @exclusive_branches(%t: tensor<4xf32>, %v: f32, %i: index, %p: i1) -> tensor<4xf32> {
  %r = scf.if %p -> tensor<4xf32> {
    %new = tensor.insert %v into %t[%i] : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  } else {
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// Whether an unknown op reads its operand is its own dialect's business.
func.func @unknown_reader(%t: tensor<4xf32>, %v: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32>
  "acme.shape_of"(%t) : (tensor<4xf32>) -> () // information: unknown-dialect
  return %new : tensor<4xf32>
}
