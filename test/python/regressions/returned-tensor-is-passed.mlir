// The call gives a constant, and only the later read keeps another callee from writing it.
func.func @table() -> tensor<4xi32> {
  %table = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  return %table : tensor<4xi32>
}
func.func @set(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %n = tensor.insert %k9 into %t[%c0] : tensor<4xi32>
  return %n : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %t = call @table() : () -> tensor<4xi32>
  %n = call @set(%t) : (tensor<4xi32>) -> tensor<4xi32>
  %x = tensor.extract %t[%c0] : tensor<4xi32>
  vector.print %x : i32
  %v = vector.transfer_read %n[%c0], %k0 : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
