// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

func.func @private_cell(%in: memref<32xf32>, %out: memref<32xf32>) {
  affine.parallel (%t) = (0) to (32) {
    %cell = memref.alloca() : memref<f32>
    %x = affine.load %in[%t] : memref<32xf32>
    affine.store %x, %cell[] : memref<f32>
    %y = affine.load %cell[] : memref<f32>
    affine.store %y, %out[%t] : memref<32xf32>
  }
  return
}
func.func @shared(%in: memref<32xf32>, %out: memref<32xf32>) {
  %cell = memref.alloca() : memref<f32>
  affine.parallel (%t) = (0) to (32) {
    %x = affine.load %in[%t] : memref<32xf32>
    affine.store %x, %cell[] : memref<f32> // warning: parallel-race
    %y = affine.load %cell[] : memref<f32>
    affine.store %y, %out[%t] : memref<32xf32>
  }
  return
}

// CHECK-LABEL: @harmless
func.func @harmless(%m: memref<8xi32>, %flag: memref<i32>, %one: i32) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (8) {
    memref.store %one, %flag[] : memref<i32>
    %old = memref.atomic_rmw addi %one, %m[%c0] : (i32, memref<8xi32>) -> i32
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.store %old, %m[%c0] : memref<8xi32>
    }
  }
  return
}

func.func @all_threads_get_the_same(%in: memref<8xi32>, %sum: memref<i32>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %x = memref.load %in[%tx] : memref<8xi32>
    %all = gpu.all_reduce add %x uniform {} : (i32) -> i32
    memref.store %all, %sum[] : memref<i32>
    memref.store %x, %sum[] : memref<i32> // warning: parallel-race
    gpu.terminator
  }
  return
}

func.func @all_fill_alike(%t: tensor<8xf32>, %v: f32) -> tensor<8xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    %slice = tensor.extract_slice %out[0] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%v : f32) outs(%slice : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %filled into %out[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}
