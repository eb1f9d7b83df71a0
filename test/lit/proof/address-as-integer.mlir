// RUN: %check-rules %s --ignore=copy-into-destination,dead-write > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The buffer escapes through its address.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %in = memref.alloc() : memref<4xf32>
  linalg.fill ins(%one : f32) outs(%in : memref<4xf32>)
  %tmp = memref.alloc() : memref<4xf32>
  memref.copy %in, %tmp : memref<4xf32> to memref<4xf32>
  %addr = builtin.unrealized_conversion_cast %tmp : memref<4xf32> to i64
  %p = llvm.inttoptr %addr : i64 to !llvm.ptr
  llvm.store %two, %p : f32, !llvm.ptr
  %x = memref.load %in[%c0] : memref<4xf32>
  memref.dealloc %tmp : memref<4xf32>
  memref.dealloc %in : memref<4xf32>
  vector.print %x : f32
  return
}
