// A call clears the destination's global in the branch that reads the source.
memref.global "private" @g : memref<8xi32> = dense<1>
func.func @clear() {
  %k0 = arith.constant 0 : i32
  %g = memref.get_global @g : memref<8xi32>
  linalg.fill ins(%k0 : i32) outs(%g : memref<8xi32>)
  return
}
func.func @f(%all: tensor<8xi32>, %i: index, %p: i1) -> (tensor<8xi32>, i32) {
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %e = tensor.empty() : tensor<4xi32>
  %y = linalg.fill ins(%k7 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %r = tensor.insert_slice %y into %all[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %x = scf.if %p -> i32 {
    func.call @clear() : () -> ()
    %v = tensor.extract %y[%i] : tensor<4xi32>
    scf.yield %v : i32
  } else {
    scf.yield %k0 : i32
  }
  return %r, %x : tensor<8xi32>, i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %g = memref.get_global @g : memref<8xi32>
  %t = bufferization.to_tensor %g restrict writable : memref<8xi32> to tensor<8xi32>
  %r, %x = call @f(%t, %c0, %true) : (tensor<8xi32>, index, i1) -> (tensor<8xi32>, i32)
  vector.print %x : i32
  return
}
