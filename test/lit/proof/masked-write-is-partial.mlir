// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The lanes that the mask leaves out must stay zero, so the write cannot go into '%acc'.
func.func @f(%t: tensor<4xi32>, %n: index, %v: vector<4xi32>, %mask: vector<4xi1>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %t) -> tensor<4xi32> {
    %zeros = tensor.splat %zero : tensor<4xi32>
    %next = vector.transfer_write %v, %zeros[%c0], %mask {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
    scf.yield %next : tensor<4xi32> // information: loop-yields-new-buffer
  }
  return %r : tensor<4xi32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %v = arith.constant dense<5> : vector<4xi32>
  %mask = vector.create_mask %c1 : vector<4xi1>
  %t = tensor.splat %seven : tensor<4xi32>
  %r = call @f(%t, %c2, %v, %mask) : (tensor<4xi32>, index, vector<4xi32>, vector<4xi1>) -> tensor<4xi32>
  %x = tensor.extract %r[%c2] : tensor<4xi32>
  vector.print %x : i32
  return
}
