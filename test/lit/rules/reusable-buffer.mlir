// RUN: %check-rules %s --select=reusable-buffer | FileCheck %s

!m = memref<4x4xf32>
#id = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>

// CHECK-LABEL: @in_place
// CHECK: linalg.add ins(%a, %in : !m, !m) outs(%a : !m)
// CHECK-NEXT: return %a
func.func @in_place(%in: !m) -> !m {
  %a = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%a : !m)
  %b = memref.alloc() : !m // hint: reusable-buffer
  linalg.add ins(%a, %in : !m, !m) outs(%b : !m)
  memref.dealloc %a : !m
  return %b : !m
}

// CHECK-LABEL: @through_a_reshape
// CHECK: linalg.tanh ins(%flat : memref<16xf32>) outs(%flat : memref<16xf32>)
// CHECK: memref.dealloc %a : !m
func.func @through_a_reshape(%in: !m, %out: memref<16xf32>) {
  %a = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%a : !m)
  %flat = memref.collapse_shape %a [[0, 1]] : !m into memref<16xf32>
  %b = memref.alloc() : memref<16xf32> // hint: reusable-buffer
  linalg.tanh ins(%flat : memref<16xf32>) outs(%b : memref<16xf32>)
  linalg.log ins(%b : memref<16xf32>) outs(%out : memref<16xf32>)
  memref.dealloc %a : !m
  memref.dealloc %b : memref<16xf32>
  return
}

// CHECK-LABEL: @dead_by_then
// CHECK: linalg.transpose ins(%b : !m) outs(%a : !m)
func.func @dead_by_then(%in: !m) -> !m {
  %a = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%a : !m)
  %b = memref.alloc() : !m
  linalg.transpose ins(%a : !m) outs(%b : !m) permutation = [1, 0]
  memref.dealloc %a : !m
  %c = memref.alloc() : !m // hint: reusable-buffer
  linalg.transpose ins(%b : !m) outs(%c : !m) permutation = [1, 0]
  memref.dealloc %b : !m
  return %c : !m
}

func.func @also_read_transposed(%in: !m) -> !m {
  %a = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%a : !m)
  %b = memref.alloc() : !m
  linalg.generic {indexing_maps = [#id, #swap, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %a : !m, !m) outs(%b : !m) {
  ^bb0(%x: f32, %y: f32, %unused: f32):
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  }
  memref.dealloc %a : !m
  return %b : !m
}

func.func @also_loaded_in_the_body(%in: !m, %i: index) -> !m {
  %a = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%a : !m)
  %b = memref.alloc() : !m
  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]} ins(%a : !m) outs(%b : !m) {
  ^bb0(%x: f32, %unused: f32):
    %y = memref.load %a[%i, %i] : !m
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum : f32
  }
  memref.dealloc %a : !m
  return %b : !m
}

func.func @less_aligned(%in: !m) -> !m {
  %a = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%a : !m)
  %b = memref.alloc() {alignment = 64} : !m
  linalg.tanh ins(%a : !m) outs(%b : !m)
  memref.dealloc %a : !m
  return %b : !m
}

func.func @would_raise_the_peak(%in: !m, %out: !m, %wide: memref<64xf32>) -> !m {
  %a = memref.alloc() : !m
  linalg.exp ins(%in : !m) outs(%a : !m)
  linalg.tanh ins(%a : !m) outs(%out : !m)
  memref.dealloc %a : !m
  %big = memref.alloc() : memref<64xf32>
  linalg.exp ins(%wide : memref<64xf32>) outs(%big : memref<64xf32>)
  linalg.tanh ins(%big : memref<64xf32>) outs(%wide : memref<64xf32>)
  memref.dealloc %big : memref<64xf32>
  %b = memref.alloc() : !m
  linalg.exp ins(%out : !m) outs(%b : !m)
  return %b : !m
}

func.func @of_another_size(%n: index, %m: index, %v: f32, %out: memref<?xf32>) -> memref<?xf32> {
  %a = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<?xf32>)
  linalg.exp ins(%a : memref<?xf32>) outs(%out : memref<?xf32>)
  memref.dealloc %a : memref<?xf32>
  %b = memref.alloc(%m) : memref<?xf32>
  linalg.fill ins(%v : f32) outs(%b : memref<?xf32>)
  return %b : memref<?xf32>
}
