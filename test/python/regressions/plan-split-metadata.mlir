// The base buffer of an extract_strided_metadata with used sizes is read after the point where the live range is split.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %k9 = arith.constant 9 : i32
  %a = memref.alloc() : memref<4xi32>
  %b, %o, %sz, %st = memref.extract_strided_metadata %a : memref<4xi32> -> memref<i32>, index, index, index
  %r = memref.reinterpret_cast %b to offset: [%o], sizes: [%sz], strides: [%st] : memref<i32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @iota(%a) : (memref<4xi32>) -> ()
  func.call @show(%a) : (memref<4xi32>) -> ()
  %t = memref.alloc() : memref<64xi32>
    memref.store %k9, %t[%c0] : memref<64xi32>
  %tv = memref.load %t[%c0] : memref<64xi32>
  vector.print %tv : i32
  memref.dealloc %t : memref<64xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  func.call @show(%a) : (memref<4xi32>) -> ()
  %x = memref.load %r[%c1] : memref<?xi32, strided<[?], offset: ?>>
  vector.print %x : i32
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
