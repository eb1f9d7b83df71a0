// A tensor captured by a linalg body lives in %out.
func.func @reverse(%t: tensor<4xi32>, %out: memref<4xi32>) {
  %c3 = arith.constant 3 : index
  %tmp = memref.alloc() : memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%tmp : memref<4xi32>) {
  ^bb0(%o: i32):
    %j = linalg.index 0 : index
    %k = arith.subi %c3, %j : index
    %u = tensor.extract %t[%k] : tensor<4xi32>
    linalg.yield %u : i32
  }
  memref.copy %tmp, %out : memref<4xi32> to memref<4xi32>
  memref.dealloc %tmp : memref<4xi32>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<4xi32>)
  memref.store %k7, %m[%c0] : memref<4xi32>
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  call @reverse(%t, %m) : (tensor<4xi32>, memref<4xi32>) -> ()
  %v = memref.load %m[%c3] : memref<4xi32>
  vector.print %v : i32
  memref.dealloc %m : memref<4xi32>
  return
}
