// Copies that look redundant and are not, and programs that look faulty and are not.
// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir

!m = memref<4xf32>
!rows = memref<?x?xf32, strided<[?, 1]>>

// The identity layout says that there are no gaps between the rows.
func.func @rows_with_gaps(%in: !rows, %n: index, %i: index, %out: memref<?x?xf32>) -> f32 {
  %tmp = memref.alloc(%n, %n) : memref<?x?xf32>
  memref.copy %in, %tmp : !rows to memref<?x?xf32>
  %x = memref.load %tmp[%i, %i] : memref<?x?xf32>
  memref.dealloc %tmp : memref<?x?xf32>
  return %x : f32
}

func.func @aligned_by_the_allocator(%in: !m, %i: index) -> f32 {
  %copy = bufferization.clone %in : !m to !m
  %aligned = memref.assume_alignment %copy, 16 : !m
  %x = memref.load %aligned[%i] : !m
  memref.dealloc %copy : !m
  return %x : f32
}

func.func @overwritten_by_an_empty_reduction(%in: !m, %none: memref<4x?xf32>, %out: !m) {
  memref.copy %in, %out : !m to !m
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]} ins(%none : memref<4x?xf32>) outs(%out : !m) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

func.func private @sum(%m: !m, %n: index) {
  affine.for %i = 0 to %n {
    %x = affine.load %m[0] : !m
    vector.print %x : f32
  }
  return
}

func.func @callee_runs_no_iteration(%m: !m) {
  %c0 = arith.constant 0 : index
  memref.dealloc %m : !m
  call @sum(%m, %c0) : (!m, index) -> ()
  return
}

func.func @asserted_before(%m: !m, %ok: i1, %i: index) -> f32 {
  cf.assert %ok, "bad input"
  scf.if %ok {
  } else {
    memref.dealloc %m : !m
  }
  %x = memref.load %m[%i] : !m
  return %x : f32
}

func.func private @on_the_device() -> !m {
  %m = gpu.alloc () : !m
  return %m : !m
}

// No fix frees this with `memref.dealloc`.
func.func @leaks_device_memory() {
  %m = call @on_the_device() : () -> !m // hint: leak
  return
}

// MLIR cannot tell which dimensions this drops.
func.func @slice_of_no_rank(%m: memref<5x3xf32>) -> f32 {
  %one = memref.subview %m[1, 1] [1, 1] [1, 1] : memref<5x3xf32> to memref<f32, affine_map<() -> (4)>>
  %x = memref.load %one[] : memref<f32, affine_map<() -> (4)>>
  return %x : f32
}
