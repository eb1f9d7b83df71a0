// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

func.func @constant(%m: memref<4xf32>) -> f32 {
  %c4 = arith.constant 4 : index
  %x = memref.load %m[%c4] : memref<4xf32> // error: out-of-bounds
  return %x : f32
}
func.func @last_tile(%m: memref<100xf32>, %v: f32) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c100 = arith.constant 100 : index
  scf.for %i = %c0 to %c100 step %c32 {
    %tile = memref.subview %m[%i] [32] [1] : memref<100xf32> to memref<32xf32, strided<[1], offset: ?>> // error: out-of-bounds
    linalg.fill ins(%v : f32) outs(%tile : memref<32xf32, strided<[1], offset: ?>>)
    %n = affine.min affine_map<(i) -> (32, 100 - i)>(%i)
    %rest = memref.subview %m[%i] [%n] [1] : memref<100xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%rest : memref<?xf32, strided<[1], offset: ?>>)
  }
  return
}
func.func @one_past(%m: memref<?xf32>, %v: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %m, %c0 : memref<?xf32>
  scf.for %i = %c0 to %size step %c1 {
    %next = arith.addi %i, %c1 : index
    memref.store %v, %m[%next] : memref<?xf32> // warning: out-of-bounds
    %inside = arith.cmpi ult, %next, %size : index
    scf.if %inside {
      memref.store %v, %m[%next] : memref<?xf32>
    }
  }
  memref.store %v, %m[%n] : memref<?xf32>
  return
}

// CHECK-LABEL: @vectors
func.func @vectors(%m: memref<4x6xf32>, %pad: f32, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  vector.store %v, %m[%c0, %c3] : memref<4x6xf32>, vector<4xf32>
  vector.store %v, %m[%c3, %c3] : memref<4x6xf32>, vector<4xf32> // error: out-of-bounds
  vector.maskedstore %m[%c3, %c3], %mask, %v : memref<4x6xf32>, vector<4xi1>, vector<4xf32>
  vector.transfer_write %v, %m[%c0, %c3] : vector<4xf32>, memref<4x6xf32>
  vector.transfer_write %v, %m[%c0, %c3] {in_bounds = [true]} : vector<4xf32>, memref<4x6xf32> // error: out-of-bounds
  return
}

func.func @guards(%m: memref<4xf32>, %v: f32, %n: index, %p: i1) {
  affine.for %i = 0 to 8 {
    affine.if affine_set<(i) : (3 - i >= 0)>(%i) {
      affine.store %v, %m[%i] : memref<4xf32>
    }
    affine.if affine_set<(i) : (4 - i >= 0)>(%i) {
      affine.store %v, %m[%i] : memref<4xf32> // error: out-of-bounds
    }
    %inside = arith.cmpi slt, %i, %n : index
    scf.if %inside {
      memref.store %v, %m[%i] : memref<4xf32>
    }
    scf.if %p {
      memref.store %v, %m[%i] : memref<4xf32> // warning: out-of-bounds
    }
    affine.for %j = affine_map<(i) -> (i)>(%i) to 4 {
      affine.store %v, %m[%j - %i] : memref<4xf32>
      affine.store %v, %m[%i] : memref<4xf32>
    }
  }
  affine.for %i = 0 to 0 {
    affine.store %v, %m[9] : memref<4xf32>
  }
  affine.for %i = 0 to %n {
    affine.store %v, %m[%i] : memref<4xf32>
  }
  return
}

func.func @asserted(%m: memref<4xf32>, %v: f32) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 8 {
    %inside = arith.cmpi slt, %i, %c4 : index
    cf.assert %inside, "index"
    memref.store %v, %m[%i] : memref<4xf32>
  }
  return
}

func.func @threads(%m: memref<30xf32>, %v: f32) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    memref.store %v, %m[%tx] : memref<30xf32> // error: out-of-bounds
    gpu.terminator
  }
  return
}

func.func @bytes(%arena: memref<64xi8>) -> (memref<8xf32>, memref<9xf32>) {
  %c32 = arith.constant 32 : index
  %fits = memref.view %arena[%c32][] : memref<64xi8> to memref<8xf32>
  %over = memref.view %arena[%c32][] : memref<64xi8> to memref<9xf32> // error: out-of-bounds
  return %fits, %over : memref<8xf32>, memref<9xf32>
}

func.func @may_be_empty(%t: tensor<4xf32>, %n: index) -> tensor<?xf32> {
  %c4 = arith.constant 4 : index
  %rest = tensor.extract_slice %t[%c4] [%n] [1] : tensor<4xf32> to tensor<?xf32>
  return %rest : tensor<?xf32>
}
