// The body of the generic loads the buffer that it overwrites, so the fill before it is not dead.
func.func @main() {
  %k5 = arith.constant 5 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k5 : i32) outs(%a : memref<4xi32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : memref<4xi32>) {
  ^bb0(%o: i32):
    %i = linalg.index 0 : index
    %x = memref.load %a[%i] : memref<4xi32>
    %y = arith.addi %x, %x : i32
    linalg.yield %y : i32
  }
  func.call @show(%a) : (memref<4xi32>) -> ()
  memref.dealloc %a : memref<4xi32>
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
