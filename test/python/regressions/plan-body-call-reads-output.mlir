// The body of the generic calls a function that reads the global that it overwrites, so the fill is not dead.
memref.global "private" @g : memref<4xi32> = dense<0>
func.func @get(%i: index) -> i32 {
  %g = memref.get_global @g : memref<4xi32>
  %x = memref.load %g[%i] : memref<4xi32>
  return %x : i32
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %k5 = arith.constant 5 : i32
  %g = memref.get_global @g : memref<4xi32>
  linalg.fill ins(%k5 : i32) outs(%g : memref<4xi32>)
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%g : memref<4xi32>) {
  ^bb0(%o: i32):
    %x = func.call @get(%c3) : (index) -> i32
    linalg.yield %x : i32
  }
  func.call @show(%g) : (memref<4xi32>) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
