// Written in place, the tensor would live in the global that a later call clears.
memref.global "private" @g : memref<8xi32> = dense<1>
func.func @clear() {
  %k0 = arith.constant 0 : i32
  %g = memref.get_global @g : memref<8xi32>
  linalg.fill ins(%k0 : i32) outs(%g : memref<8xi32>)
  return
}
func.func @f(%all: tensor<8xi32>, %i: index, %p: i1) -> (tensor<8xi32>, i32) {
  %k7 = arith.constant 7 : i32
  %r = tensor.insert %k7 into %all[%i] : tensor<8xi32>
  %o = tensor.extract %all[%i] : tensor<8xi32>
  call @clear() : () -> ()
  %n = tensor.extract %r[%i] : tensor<8xi32>
  %x = arith.addi %o, %n : i32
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
