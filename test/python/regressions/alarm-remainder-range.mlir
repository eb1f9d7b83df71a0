// A remainder by 2 is 0 or 1, so the default never runs.
func.func @f(%n: index) {
  %c2 = arith.constant 2 : index
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  func.call @show(%a) : (memref<4xi32>) -> ()
  %p = arith.remui %n, %c2 : index
  scf.index_switch %p
  case 0 {
    memref.dealloc %a : memref<4xi32>
    scf.yield
  }
  case 1 {
    func.call @show(%a) : (memref<4xi32>) -> ()
    memref.dealloc %a : memref<4xi32>
    scf.yield
  }
  default {
  }
  return
}
func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  func.call @f(%c2) : (index) -> ()
  func.call @f(%c3) : (index) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
