// The callee fills all of %a through its base buffer, which is more than one element.
func.func @kernel(%base: memref<i32>, %offset: index, %n: index) {
  %k7 = arith.constant 7 : i32
  %m = memref.reinterpret_cast %base to offset: [%offset], sizes: [%n], strides: [1] : memref<i32> to memref<?xi32, strided<[1], offset: ?>>
  linalg.fill ins(%k7 : i32) outs(%m : memref<?xi32, strided<[1], offset: ?>>)
  return
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %a = memref.alloc() : memref<4xi32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %a : memref<4xi32> -> memref<i32>, index, index, index
  func.call @kernel(%base, %offset, %size) : (memref<i32>, index, index) -> ()
  %x = memref.load %a[%c3] : memref<4xi32>
  vector.print %x : i32
  memref.dealloc %a : memref<4xi32>
  return
}
