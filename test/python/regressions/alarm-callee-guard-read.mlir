// The callee reads its output only if beta is not 0.
func.func @axpby(%out: memref<4xi32>, %beta: f32) {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %zero = arith.constant 0.0 : f32
  %p = arith.cmpf one, %beta, %zero : f32
  cf.cond_br %p, ^acc, ^set
^acc:
  %x = memref.load %out[%c0] : memref<4xi32>
  %y = arith.addi %x, %k7 : i32
  memref.store %y, %out[%c0] : memref<4xi32>
  return
^set:
  linalg.fill ins(%k7 : i32) outs(%out : memref<4xi32>)
  return
}
func.func @main() {
  %zero = arith.constant 0.0 : f32
  %a = memref.alloca() : memref<4xi32>
  func.call @axpby(%a, %zero) : (memref<4xi32>, f32) -> ()
  func.call @show(%a) : (memref<4xi32>) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
