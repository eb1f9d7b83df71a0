// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The two 'linalg.index' belong to different loops, so this is no copy onto itself.
#id = affine_map<(d0) -> (d0)>
func.func @f(%m: memref<4xi32>, %o: memref<4xi32>, %p: memref<4xi32>) {
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%o : memref<4xi32>) {
  ^bb0(%x: i32):
    %i = linalg.index 0 : index
    linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%p : memref<4xi32>) {
    ^bb0(%y: i32):
      %j = linalg.index 0 : index
      %a = memref.subview %m[%i] [1] [1] : memref<4xi32> to memref<1xi32, strided<[1], offset: ?>>
      %b = memref.subview %m[%j] [1] [1] : memref<4xi32> to memref<1xi32, strided<[1], offset: ?>>
      memref.copy %a, %b : memref<1xi32, strided<[1], offset: ?>> to memref<1xi32, strided<[1], offset: ?>>
      linalg.yield %y : i32
    }
    linalg.yield %x : i32
  }
  return
}
