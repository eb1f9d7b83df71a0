// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The loaded memref is of the stack, and its clone outlives the scope.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %k5 = arith.constant 5 : i32
  %box = memref.alloca() : memref<memref<4xi32>>
  %r = memref.alloca_scope -> memref<4xi32> {
    %s = memref.alloca(%c4) : memref<?xi32>
    %t = memref.cast %s : memref<?xi32> to memref<4xi32>
    memref.store %k1, %t[%c0] : memref<4xi32>
    memref.store %t, %box[] : memref<memref<4xi32>>
    %l = memref.load %box[] : memref<memref<4xi32>>
    %c = bufferization.clone %l : memref<4xi32> to memref<4xi32>
    memref.alloca_scope.return %c : memref<4xi32>
  }
  vector.print %k5 : i32
  %v1 = memref.load %r[%c0] : memref<4xi32>
  vector.print %v1 : i32
  memref.dealloc %r : memref<4xi32>
  return
}
