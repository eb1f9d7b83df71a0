// Only the round trip gives the caller a tensor that it may write.
func.func @ones() -> tensor<4xi32> {
  %ones = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %m = bufferization.to_buffer %ones : tensor<4xi32> to memref<4xi32>
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  return %t : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %t = call @ones() : () -> tensor<4xi32>
  %n = tensor.insert %k9 into %t[%c0] : tensor<4xi32>
  vector.print %k9 : i32
  %v = vector.transfer_read %n[%c0], %k9 : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
