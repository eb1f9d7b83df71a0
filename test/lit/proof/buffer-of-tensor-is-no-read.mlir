// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// Moving 'to_buffer' above the insert does not move the load, which must see the old value.
func.func @f(%t: tensor<4xi32>, %v: i32, %i: index) -> (tensor<4xi32>, i32) {
  %new = tensor.insert %v into %t[%i] : tensor<4xi32> // information: out-of-place-copy
  %m = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  %old = memref.load %m[%i] : memref<4xi32>
  return %new, %old : tensor<4xi32>, i32
}
func.func @main() {
  %i = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %nine = arith.constant 9 : i32
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%one : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %new, %old = call @f(%t, %nine, %i) : (tensor<4xi32>, i32, index) -> (tensor<4xi32>, i32)
  vector.print %old : i32
  return
}
