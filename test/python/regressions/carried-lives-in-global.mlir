// The carried tensor lives in a global, which a call clears before the yield.
memref.global "private" @g : memref<8xi32> = dense<1>
func.func @clear() {
  %k0 = arith.constant 0 : i32
  %g = memref.get_global @g : memref<8xi32>
  linalg.fill ins(%k0 : i32) outs(%g : memref<8xi32>)
  return
}
func.func @f(%all: tensor<8xi32>, %i: index, %p: i1) -> (tensor<8xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %j = %c0 to %c1 step %c1 iter_args(%acc = %all) -> tensor<8xi32> {
    %e = tensor.empty() : tensor<8xi32>
    %n = linalg.add ins(%acc, %acc : tensor<8xi32>, tensor<8xi32>) outs(%e : tensor<8xi32>) -> tensor<8xi32>
    func.call @clear() : () -> ()
    scf.yield %n : tensor<8xi32>
  }
  %x = tensor.extract %r[%i] : tensor<8xi32>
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
