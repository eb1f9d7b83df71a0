// The body of the linalg.map reads its init, so the fill before it is not dead.
func.func @main() {
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  %acc = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k3 : i32) outs(%a : memref<4xi32>)
  linalg.fill ins(%k7 : i32) outs(%acc : memref<4xi32>)
  linalg.map ins(%a : memref<4xi32>) outs(%acc : memref<4xi32>) (%x: i32, %init: i32) {
    %s = arith.addi %x, %init : i32
    linalg.yield %s : i32
  }
  func.call @show(%acc) : (memref<4xi32>) -> ()
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %acc : memref<4xi32>
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
