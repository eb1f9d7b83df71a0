// RUN: mlir-opt %s --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops" -o /dev/null
// RUN: %check-rules %s
// RUN: sed 's/.*FileCheck.*//' %s | not bufferlens check - | FileCheck %s

// CHECK: parallel iterations cannot share its buffer
// CHECK: note: the iterations of this loop run in parallel
func.func @parallel(%scratch: tensor<4xf32>, %v: f32, %n: index) {
  scf.forall (%i) in (%n) {
    %e = linalg.fill ins(%v : f32) outs(%scratch : tensor<4xf32>) -> tensor<4xf32>
    %x = tensor.extract %e[%i] : tensor<4xf32>
    vector.print %x : f32
  }
  scf.forall (%i) in (%n) {
    %new = tensor.insert %v into %scratch[%i] : tensor<4xf32> // warning: out-of-place-copy
    %x = tensor.extract %new[%i] : tensor<4xf32>
    vector.print %x : f32
  }
  return
}

// CHECK: each iteration allocates and copies 16 B
// CHECK: [[@LINE+3]]:5: note: the copy is made here
func.func @while_copies_at_its_condition(%t: tensor<4xf32>, %v: f32, %p: i1) -> tensor<4xf32> {
  %r = scf.while (%x = %t) : (tensor<4xf32>) -> tensor<4xf32> {
    scf.condition(%p) %x : tensor<4xf32>
  } do {
  ^bb0(%y: tensor<4xf32>):
    %next = tensor.splat %v : tensor<4xf32>
    scf.yield %next : tensor<4xf32> // information: loop-yields-new-buffer
  }
  return %r : tensor<4xf32>
}

// CHECK: write into '%out' instead of '%t'
func.func @slices_the_initial_value(%t: tensor<8xf32>, %v: f32) -> tensor<8xf32> {
  %r = scf.forall (%i) in (8) shared_outs(%out = %t) -> tensor<8xf32> { // warning: out-of-place-copy
    %tile = tensor.extract_slice %t[%i] [1] [1] : tensor<8xf32> to tensor<1xf32>
    %new = linalg.exp ins(%tile : tensor<1xf32>) outs(%tile : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i] [1] [1] : tensor<1xf32> into tensor<8xf32> // hint: copy-into-destination
    }
  }
  return %r : tensor<8xf32>
}
