// The size is 4, so the free always runs.
func.func @f(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<4xi32>
  %a = memref.alloc() : memref<4xi32>
  memref.copy %m, %a : memref<4xi32> to memref<4xi32>
  %p = arith.cmpi sgt, %n, %c0 : index
  scf.if %p {
    func.call @show(%a) : (memref<4xi32>) -> ()
    memref.dealloc %a : memref<4xi32>
  }
  return
}
func.func @main() {
  %k7 = arith.constant 7 : i32
  %a = memref.alloca() : memref<4xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  func.call @f(%a) : (memref<4xi32>) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
