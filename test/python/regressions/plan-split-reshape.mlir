// A memref.reshape of the buffer is made before the point where the live range is split, and read after it.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %k9 = arith.constant 9 : i32
  %s = memref.alloca() : memref<1xindex>
  memref.store %c4, %s[%c0] : memref<1xindex>
  %a = memref.alloc() : memref<4xi32>
  %r = memref.reshape %a(%s) : (memref<4xi32>, memref<1xindex>) -> memref<4xi32>
  func.call @iota(%a) : (memref<4xi32>) -> ()
  func.call @show(%a) : (memref<4xi32>) -> ()
  %t = memref.alloc() : memref<64xi32>
    memref.store %k9, %t[%c0] : memref<64xi32>
  %v = memref.load %t[%c0] : memref<64xi32>
  vector.print %v : i32
  memref.dealloc %t : memref<64xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  func.call @show(%r) : (memref<4xi32>) -> ()
  %z = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k3 : i32) outs(%z : memref<4xi32>)
  func.call @show(%z) : (memref<4xi32>) -> ()
  memref.dealloc %z : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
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
