func.func @argument(%t: tensor<4xf32>, %v: f32, %i: index) -> tensor<4xf32> {
  %new = tensor.insert %v into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}

func.func @loop(%other: tensor<4xf32>, %n: index, %c1: index) -> tensor<4xf32> {
  %t = tensor.empty() : tensor<4xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %t) -> tensor<4xf32> {
    %next = tensor.cast %other {keep} : tensor<4xf32> to tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

func.func @not_lowered(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = tosa.abs %t : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
