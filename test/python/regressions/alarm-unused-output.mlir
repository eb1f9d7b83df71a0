// The undefined accumulator goes only to an output that nothing reads.
func.func @main() {
  %k0 = arith.constant 0 : i32
  %x = memref.alloc() : memref<4xi32>
  func.call @iota(%x) : (memref<4xi32>) -> ()
  %a = memref.alloc() : memref<i32>
  %b = memref.alloc() : memref<i32>
  linalg.fill ins(%k0 : i32) outs(%a : memref<i32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%x : memref<4xi32>) outs(%a, %b : memref<i32>, memref<i32>) {
  ^bb0(%e: i32, %o: i32, %p: i32):
    %s = arith.addi %e, %o : i32
    %m = arith.maxsi %e, %p : i32
    linalg.yield %s, %m : i32, i32
  }
  %v = memref.load %a[] : memref<i32>
  vector.print %v : i32
  memref.dealloc %x : memref<4xi32>
  memref.dealloc %a : memref<i32>
  memref.dealloc %b : memref<i32>
  return
}

func.func @iota(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  vector.store %v, %m[%c0] : memref<4xi32>, vector<4xi32>
  return
}
