// RUN: %check-rules %s

!row = memref<4xf32>

func.func @returned() -> memref<?xf32> {
  %stack = memref.alloca() : !row
  %loose = memref.cast %stack : !row to memref<?xf32>
  return %loose : memref<?xf32> // error: stack-escape
}

func.func @sometimes(%m: !row, %p: i1) -> !row {
  %stack = memref.alloca() : !row
  %either = arith.select %p, %stack, %m : !row
  return %either : !row // warning: stack-escape
}

func.func @out_of_its_scope(%i: index) -> f32 {
  %m = memref.alloca_scope -> !row {
    %stack = memref.alloca() : !row
    memref.alloca_scope.return %stack : !row // error: stack-escape
  }
  %x = memref.load %m[%i] : !row // warning: uninitialized-read
  return %x : f32
}

func.func @out_of_a_branch(%m: !row, %p: i1, %i: index) -> f32 {
  %either = scf.if %p -> !row {
    %stack = memref.alloca() : !row
    scf.yield %stack : !row
  } else {
    scf.yield %m : !row
  }
  %x = memref.load %either[%i] : !row // warning: uninitialized-read
  return %x : f32
}

func.func @through_an_inner_scope(%i: index) -> f32 {
  %stack = memref.alloca() : !row
  %m = memref.alloca_scope -> !row {
    memref.alloca_scope.return %stack : !row
  }
  %x = memref.load %m[%i] : !row // warning: uninitialized-read
  return %x : f32
}
