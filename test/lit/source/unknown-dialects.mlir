// Unknown ops, types and attributes are no errors, and hide no other finding.
// RUN: %check-rules %s | FileCheck %s

#tiling = #grid.tiling<4 x 4, order = rows>
!local = memref<4xf32, #grid.space<local>>

// CHECK-LABEL: @around
// CHECK: grid.send %m to %queue
func.func @around(%m: !local) {
  %queue = grid.open "left" {tiling = #tiling} : !grid.queue<f32> // information: unknown-dialect
  %same = memref.cast %m : !local to !local // warning: redundant-cast
  grid.send %same to %queue
      with priority = 3 : !local
  return
}

func.func @types_come_from_uses() -> f32 {
  %count, %data = grid.receive
  %item = memref.load %data[%count] : memref<?xf32>
  return %item : f32
}

func.func @named_by_an_unknown_op() {
  %m = memref.alloc() : memref<4xf32>
  grid.adopt %m
  %n = memref.alloc() : memref<4xf32>
  memref.dealloc %n : memref<4xf32>
  grid.revive %n
  memref.dealloc %n : memref<4xf32> // error: double-free
  return
}

func.func @spelled_two_ways(%p: !grid.ptr<f32,  global>) -> !grid.ptr<f32, global> {
  return %p : !grid.ptr<f32, global>
}

func.func @short_types(%p: !grid<ptr f32>) -> i32 {
  %a = "grid.next"(%p) : (!grid<ptr f32>) -> !grid<ptr f32>
  %b = grid.load %a : !grid<ptr f32> -> i32
  return %b : i32
}

// CHECK-LABEL: @ends_in_an_unknown_type
// CHECK: return %a, %a
func.func @ends_in_an_unknown_type(%i: i64) -> (!grid.ptr<(i8) -> i8>, !grid.ptr<(i8) -> i8>) {
  %a = builtin.unrealized_conversion_cast %i : i64 to !grid.ptr<(i8) -> i8>
  %b = builtin.unrealized_conversion_cast %i : i64 to !grid.ptr<(i8) -> i8> // hint: duplicate-cast
  grid.flush
  return %a, %b : !grid.ptr<(i8) -> i8>, !grid.ptr<(i8) -> i8>
}

func.func @named_regions(%a: f32) {
  %r = grid.merge %a : f32
    both = {
      ^bb0(%x: f32):
        grid.yield %x : f32
    }
    left = {
      ^bb0(%x: f32):
        %y = arith.negf %x : f32
        grid.yield %y : f32
    }
  return
}

// CHECK-LABEL: board.executable
// CHECK: board.store %m[%i]
board.executable @kernels { // information: unknown-dialect
  board.func @inside(%m: memref<4xf32>, %n: index) {
    board.for %i = 0 to %n {
      %same = memref.cast %m : memref<4xf32> to memref<4xf32> // warning: redundant-cast
      board.store %same[%i]
    }
    board.return
  }
}
