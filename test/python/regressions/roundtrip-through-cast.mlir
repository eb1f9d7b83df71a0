// The other use of the tensor is behind a tensor.cast.
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k9 = arith.constant 9 : i32
  %x = tensor.from_elements %k1, %k2, %k3, %k4 : tensor<4xi32>
  %y = tensor.cast %x : tensor<4xi32> to tensor<?xi32>
  %b = bufferization.to_buffer %y read_only : tensor<?xi32> to memref<?xi32>
  %t = bufferization.to_tensor %b restrict : memref<?xi32> to tensor<?xi32>
  %n = tensor.insert %k9 into %x[%c0] : tensor<4xi32>
  %v = tensor.extract %t[%c0] : tensor<?xi32>
  vector.print %v : i32
  %w = tensor.extract %n[%c0] : tensor<4xi32>
  vector.print %w : i32
  return
}
