// The destination lives in a global, which a call clears before the source's last read.
memref.global "private" @g : memref<8xi32> = dense<1>
func.func @clear() {
  %k0 = arith.constant 0 : i32
  %g = memref.get_global @g : memref<8xi32>
  linalg.fill ins(%k0 : i32) outs(%g : memref<8xi32>)
  return
}
func.func @f(%all: tensor<8xi32>, %i: index) -> (tensor<8xi32>, i32) {
  %k7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<4xi32>
  %y = linalg.fill ins(%k7 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %r = tensor.insert_slice %y into %all[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  call @clear() : () -> ()
  %x = tensor.extract %y[%i] : tensor<4xi32>
  return %r, %x : tensor<8xi32>, i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @g : memref<8xi32>
  %t = bufferization.to_tensor %g restrict writable : memref<8xi32> to tensor<8xi32>
  %r, %x = call @f(%t, %c0) : (tensor<8xi32>, index) -> (tensor<8xi32>, i32)
  vector.print %x : i32
  return
}
