// What a fix assumes is named in its title, and makes it unsafe.
// RUN: %check-rules %s --ignore=copy-into-destination,dead-write > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir

!m = memref<4xf32>
func.func private @bind(!m)
func.func private @get() -> !m
func.func private @forward(%m: !m) {
  call @bind(%m) : (!m) -> ()
  return
}

func.func @kept_by_a_callee_of_a_callee(%v: f32) {
  %a = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%a : !m)
  %b = bufferization.clone %a : !m to !m // warning: redundant-clone
  memref.dealloc %a : !m // warning: redundant-dealloc
  call @forward(%b) : (!m) -> ()
  memref.dealloc %b : !m
  return
}

// The result of @get may be the argument.
func.func @written_through_a_result(%in: !m, %v: f32, %i: index) -> f32 {
  %other = call @get() : () -> !m
  %tmp = memref.alloc() : !m
  memref.copy %in, %tmp : !m to !m // warning: redundant-copy
  memref.store %v, %other[%i] : !m
  %x = memref.load %tmp[%i] : !m
  memref.dealloc %tmp : !m
  memref.dealloc %other : !m
  return %x : f32
}

// The wait may be for a transfer out of %out.
func.func @past_a_wait(%out: !m, %v: f32, %lock: memref<i32, 1>) {
  %one = arith.constant 1 : i32
  %tag = memref.alloca() : memref<i32>
  memref.store %one, %tag[] : memref<i32>
  %tmp = memref.alloc() : !m
  linalg.fill ins(%v : f32) outs(%tmp : !m)
  %old = memref.atomic_rmw addi %one, %tag[] : (i32, memref<i32>) -> i32
  memref.copy %tmp, %out : !m to !m // warning: redundant-copy
  memref.dealloc %tmp : !m
  return
}

func.func @under_a_parallel_loop(%out: !m, %v: f32) {
  scf.forall (%i) in (8) {
    %tmp = memref.alloc() : !m
    linalg.fill ins(%v : f32) outs(%tmp : !m)
    linalg.add ins(%tmp, %tmp : !m, !m) outs(%tmp : !m)
    memref.copy %tmp, %out : !m to !m // warning: redundant-copy
    memref.dealloc %tmp : !m
  }
  return
}

func.func @in_a_tagged_loop(%v: f32) {
  affine.for %i = 0 to 4 {
    %tmp = memref.alloc() : !m // warning: unused-alloc
    linalg.fill ins(%v : f32) outs(%tmp : !m)
    memref.dealloc %tmp : !m
  } {acme.pipeline}
  return
}

func.func @in_an_unknown_space(%v: f32) {
  %port = memref.alloc() : memref<4xf32, "uart"> // warning: unused-alloc
  linalg.fill ins(%v : f32) outs(%port : memref<4xf32, "uart">)
  memref.dealloc %port : memref<4xf32, "uart">
  return
}

func.func @foreign_cast(%x: i32) -> (f32, f32) {
  %a = llvm.bitcast %x : i32 to f32
  %b = llvm.bitcast %x : i32 to f32 // hint: duplicate-cast
  return %a, %b : f32, f32
}
