// RUN: bufferlens preview --function=shared --pipeline=buffer-loop-hoisting %s 2>&1 >/dev/null | FileCheck %s --check-prefix=RACE
// RUN: bufferlens preview --function=doubled --pipeline=one-shot-bufferize,convert-linalg-to-loops,finalize-memref-to-llvm %s 2>&1 >/dev/null | FileCheck %s --check-prefix=LEAK
// RUN: bufferlens preview --function=doubled --pipeline=one-shot-bufferize,buffer-deallocation-pipeline,convert-linalg-to-loops,finalize-memref-to-llvm %s 2>&1 >/dev/null | count 0
// RUN: bufferlens preview --function=doubled --pipeline=one-shot-bufferize --steps %s 2>&1 | FileCheck %s --check-prefix=PEAK --implicit-check-not=warning
// RUN: bufferlens preview --function=rows --pipeline=convert-vector-to-scf %s 2>&1 >/dev/null | FileCheck %s --check-prefix=STACK

func.func @shared(%in: memref<32xf32>, %out: memref<32xf32>) {
  affine.parallel (%t) = (0) to (32) {
    %cell = memref.alloca() : memref<f32>
    %x = affine.load %in[%t] : memref<32xf32>
    // RACE: blame.mlir:[[@LINE+1]]: warning: after 'func.func(buffer-loop-hoisting)', {{.*}} [parallel-race]
    affine.store %x, %cell[] : memref<f32>
    %y = affine.load %cell[] : memref<f32>
    affine.store %y, %out[%t] : memref<32xf32>
  }
  return
}

// LEAK: warning: after 'one-shot-bufferize', {{.*}}never frees{{.*}} [leak]
// PEAK: allocations 1 (+1), {{.*}}, peak 256 B
func.func @doubled(%t: tensor<64xf32>, %i: index) -> f32 {
  %e = tensor.empty() : tensor<64xf32>
  %sum = linalg.add ins(%t, %t : tensor<64xf32>, tensor<64xf32>) outs(%e : tensor<64xf32>) -> tensor<64xf32>
  %x = tensor.extract %sum[%i] : tensor<64xf32>
  return %x : f32
}

// STACK: warning: after 'convert-vector-to-scf', {{.*}} [alloca-in-loop]
func.func @rows(%m: memref<64x8xf32>, %v: vector<4x8xf32>) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 64 step 4 {
    vector.transfer_write %v, %m[%i, %c0] : vector<4x8xf32>, memref<64x8xf32>
  }
  return
}
