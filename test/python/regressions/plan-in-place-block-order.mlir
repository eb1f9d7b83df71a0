// The body of the generic stores to its output, and a block that comes earlier in the text holds the first two uses.
func.func @main() {
  %c3 = arith.constant 3 : index
  %k9 = arith.constant 9 : i32
  cf.br ^make
^use:
  func.call @show(%b) : (memref<4xi32>) -> ()
  func.call @show(%b) : (memref<4xi32>) -> ()
  memref.dealloc %b : memref<4xi32>
  return
^make:
  %a = memref.alloc() : memref<4xi32>
  func.call @iota(%a) : (memref<4xi32>) -> ()
  %b = memref.alloc() : memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : memref<4xi32>) outs(%b : memref<4xi32>) {
  ^bb0(%x: i32, %o: i32):
    memref.store %k9, %b[%c3] : memref<4xi32>
    linalg.yield %x : i32
  }
  memref.dealloc %a : memref<4xi32>
  cf.br ^use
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
