// Pairs of programs that differ only in what rules a fault out.
// RUN: %check-rules %s --select=out-of-bounds,write-to-read-only,alloca-in-loop,impossible-cast

func.func @loop_past_the_end(%m: memref<8xf32>, %x: f32, %n: index) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c8 to %n step %c1 {
    memref.store %x, %m[%i] : memref<8xf32> // warning: out-of-bounds
  }
  return
}
func.func @loop_ruled_out(%m: memref<8xf32>, %x: f32, %n: index) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %fits = arith.cmpi ule, %n, %c8 : index
  cf.assert %fits, "n <= 8"
  scf.for %i = %c8 to %n step %c1 {
    memref.store %x, %m[%i] : memref<8xf32>
  }
  return
}

// -----

memref.global "private" constant @table : memref<4xf32> = dense<1.0>
func.func private @write(%m: memref<4xf32>, %i: index, %x: f32) {
  memref.store %x, %m[%i] : memref<4xf32>
  return
}
func.func private @write_masked(%m: memref<4xf32>, %i: index, %mask: vector<4xi1>, %v: vector<4xf32>) {
  vector.maskedstore %m[%i], %mask, %v : memref<4xf32>, vector<4xi1>, vector<4xf32>
  return
}
func.func @constant(%i: index, %x: f32, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %table = memref.get_global @table : memref<4xf32>
  call @write_masked(%table, %i, %mask, %v) : (memref<4xf32>, index, vector<4xi1>, vector<4xf32>) -> ()
  call @write(%table, %i, %x) : (memref<4xf32>, index, f32) -> () // error: write-to-read-only
  return
}

// -----

func.func private @use(memref<64xf32>)
func.func @stack(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %kept = memref.alloca() : memref<64xf32> // warning: alloca-in-loop
    func.call @use(%kept) : (memref<64xf32>) -> ()
  }
  scf.for %i = %c0 to %n step %c1 {
    %top = llvm.intr.stacksave : !llvm.ptr
    %restored = memref.alloca() : memref<64xf32>
    func.call @use(%restored) : (memref<64xf32>) -> ()
    llvm.intr.stackrestore %top : !llvm.ptr
  }
  return
}

// -----

func.func private @use(memref<8xf32>)
func.func @dispatch(%m: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %any = memref.cast %m : memref<4xf32> to memref<?xf32>
  %size = memref.dim %any, %c0 : memref<?xf32>
  %is8 = arith.cmpi eq, %size, %c8 : index
  scf.if %is8 {
    %guarded = memref.cast %any : memref<?xf32> to memref<8xf32>
    func.call @use(%guarded) : (memref<8xf32>) -> ()
  }
  %plain = memref.cast %any : memref<?xf32> to memref<8xf32> // warning: impossible-cast
  call @use(%plain) : (memref<8xf32>) -> ()
  return
}
