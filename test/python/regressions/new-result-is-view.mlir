// A callee's new result is only part of its buffer.
func.func @mk() -> memref<2xi32> {
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %h = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [1] : memref<4xi32> to memref<2xi32>
  return %h : memref<2xi32>
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %s = memref.alloca() : memref<4xi32>
  linalg.fill ins(%k7 : i32) outs(%s : memref<4xi32>)
  %h = call @mk() : () -> memref<2xi32>
  %all = memref.reinterpret_cast %h to offset: [0], sizes: [4], strides: [1] : memref<2xi32> to memref<4xi32>
  memref.copy %s, %all : memref<4xi32> to memref<4xi32>
  linalg.fill ins(%k2 : i32) outs(%h : memref<2xi32>)
  %v = memref.load %all[%c3] : memref<4xi32>
  vector.print %v : i32
  memref.dealloc %all : memref<4xi32>
  return
}
