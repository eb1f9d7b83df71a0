// The tensor lives in the global that is written before it is read.
memref.global "private" @g : memref<4xi32> = dense<1>
func.func @f(%t: tensor<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k5 = arith.constant 5 : i32
  %k9 = arith.constant 9 : i32
  %n = tensor.insert %k9 into %t[%c0] : tensor<4xi32>
  %g = memref.get_global @g : memref<4xi32>
  memref.store %k5, %g[%c0] : memref<4xi32>
  %o = tensor.extract %t[%c0] : tensor<4xi32>
  %p = tensor.extract %n[%c1] : tensor<4xi32>
  %s = arith.addi %o, %p : i32
  return %s : i32
}
func.func @main() {
  %g = memref.get_global @g : memref<4xi32>
  %x = bufferization.to_tensor %g restrict writable : memref<4xi32> to tensor<4xi32>
  %v = call @f(%x) : (tensor<4xi32>) -> i32
  vector.print %v : i32
  return
}
