// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The snapshot is needed. The body's stores come between the reads of '%tmp'.
func.func @reverse(%in: memref<4xi32>, %out: memref<4xi32>) {
  %c3 = arith.constant 3 : index
  %tmp = memref.alloc() : memref<4xi32>
  memref.copy %in, %tmp : memref<4xi32> to memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%tmp : memref<4xi32>) {
  ^bb0(%v: i32):
    %i = linalg.index 0 : index
    %j = arith.subi %c3, %i : index
    memref.store %v, %out[%j] : memref<4xi32>
    linalg.yield
  }
  memref.dealloc %tmp : memref<4xi32>
  return
}
memref.global "private" @g : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @g : memref<4xi32>
  call @reverse(%g, %g) : (memref<4xi32>, memref<4xi32>) -> ()
  %v = memref.load %g[%c0] : memref<4xi32>
  vector.print %v : i32
  return
}
