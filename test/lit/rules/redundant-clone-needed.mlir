// Every clone here has to stay.
// RUN: %check-rules %s

!row = memref<8xf32>
!part = memref<4xf32, strided<[1], offset: ?>>
memref.global "private" @table : !row = dense<1.0>
func.func private @make() -> !row
func.func private @external(!row)
func.func private @release(%m: !row) {
  memref.dealloc %m : !row
  return
}
func.func private @clear_table(%v: f32) {
  %table = memref.get_global @table : !row
  linalg.fill ins(%v : f32) outs(%table : !row)
  return
}

func.func @caller_owns_the_source(%in: !row) -> !row {
  %c = bufferization.clone %in : !row to !row
  return %c : !row
}

func.func @both_returned() -> (!row, !row) {
  %m = call @make() : () -> !row
  %c = bufferization.clone %m : !row to !row
  return %m, %c : !row, !row
}

func.func @source_on_the_stack() -> !row {
  %stack = memref.alloca() : !row
  %c = bufferization.clone %stack : !row to !row
  return %c : !row
}

func.func @leaves_the_scope(%i: index) -> f32 {
  %m = memref.alloca_scope -> !row {
    %stack = memref.alloca() : !row
    %c = bufferization.clone %stack : !row to !row
    memref.alloca_scope.return %c : !row
  }
  %x = memref.load %m[%i] : !row
  memref.dealloc %m : !row
  return %x : f32
}

func.func @part_is_returned(%i: index) -> !part {
  %m = call @make() : () -> !row
  %part = memref.subview %m[%i] [4] [1] : !row to !part
  %c = bufferization.clone %part : !part to !part
  memref.dealloc %m : !row
  return %c : !part
}

func.func @packs(%in: !part, %i: index) -> f32 {
  %c = bufferization.clone %in : !part to memref<4xf32>
  %x = memref.load %c[%i] : memref<4xf32>
  memref.dealloc %c : memref<4xf32>
  return %x : f32
}

func.func @packed_layout_is_relied_on(%in: !part, %i: index) -> f32 {
  %c = bufferization.clone %in : !part to !part
  %flat = memref.reinterpret_cast %c to offset: [0], sizes: [4], strides: [1] : !part to memref<4xf32>
  %x = memref.load %flat[%i] : memref<4xf32>
  memref.dealloc %c : !part
  return %x : f32
}

func.func @arguments_may_alias(%in: !row, %out: !row, %i: index, %v: f32) -> f32 {
  %c = bufferization.clone %in : !row to !row
  memref.store %v, %out[%i] : !row
  %x = memref.load %c[%i] : !row
  memref.dealloc %c : !row
  return %x : f32
}

func.func @argument_may_be_the_global(%in: !row, %i: index, %v: f32) -> f32 {
  %c = bufferization.clone %in : !row to !row
  call @clear_table(%v) : (f32) -> ()
  %x = memref.load %c[%i] : !row
  memref.dealloc %c : !row
  return %x : f32
}

func.func @callee_may_write(%in: !row) {
  %c = bufferization.clone %in : !row to !row
  call @external(%c) : (!row) -> ()
  memref.dealloc %c : !row
  return
}

func.func @callee_frees_the_source() -> !row {
  %m = call @make() : () -> !row
  %c = bufferization.clone %m : !row to !row
  call @release(%m) : (!row) -> ()
  return %c : !row
}

func.func @fresh_for_each_iteration(%n: index) {
  %m = call @make() : () -> !row
  affine.for %i = 0 to %n {
    %c = bufferization.clone %m : !row to !row
    func.call @external(%c) : (!row) -> ()
    memref.dealloc %c : !row
  }
  memref.dealloc %m : !row
  return
}

func.func @other_allocator() -> !row {
  %m = gpu.alloc host_shared () : !row
  %c = bufferization.clone %m : !row to !row
  gpu.dealloc %m : !row
  return %c : !row
}

func.func @source_is_stored(%slot: memref<!row>) -> !row {
  %m = call @make() : () -> !row
  memref.store %m, %slot[] : memref<!row>
  %c = bufferization.clone %m : !row to !row
  return %c : !row
}

func.func @written_asynchronously(%v: f32) -> !row {
  %m = call @make() : () -> !row
  %done = async.execute {
    linalg.fill ins(%v : f32) outs(%m : !row)
    async.yield
  }
  %c = bufferization.clone %m : !row to !row
  async.await %done : !async.token
  memref.dealloc %m : !row
  return %c : !row
}

func.func @unknown_op() -> !row {
  %m = call @make() : () -> !row
  "acme.enqueue"(%m) : (!row) -> () // information: unknown-dialect
  %c = bufferization.clone %m : !row to !row
  memref.dealloc %m : !row
  return %c : !row
}
