// The body of the generic loads the buffer that it overwrites, so the copy before it is not overwritten unread.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k8 = arith.constant 8 : i32
  %a = memref.alloc() : memref<4xi32>
  %s = memref.alloc() : memref<4xi32>
  func.call @iota(%s) : (memref<4xi32>) -> ()
  memref.copy %s, %a : memref<4xi32> to memref<4xi32>
  memref.store %k8, %s[%c0] : memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xi32>) {
  ^bb0(%o: i32):
    %x = memref.load %a[%c3] : memref<4xi32>
    linalg.yield %x : i32
  }
  func.call @show(%a) : (memref<4xi32>) -> ()
  func.call @show(%s) : (memref<4xi32>) -> ()
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %s : memref<4xi32>
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
func.func @iota(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  vector.store %v, %m[%c0] : memref<4xi32>, vector<4xi32>
  return
}
