// %m is the %n that was stored, so exactly one of the two branches runs.
func.func @f(%n: i32, %state: memref<i32>) {
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  memref.store %n, %state[] : memref<i32>
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  %early = arith.cmpi eq, %n, %k0 : i32
  scf.if %early { memref.dealloc %a : memref<4xi32> }
  %m = memref.load %state[] : memref<i32>
  %late = arith.cmpi ne, %m, %k0 : i32
  scf.if %late {
    func.call @show(%a) : (memref<4xi32>) -> ()
    memref.dealloc %a : memref<4xi32>
  }
  return
}
func.func @main() {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %s = memref.alloca() : memref<i32>
  func.call @f(%k0, %s) : (i32, memref<i32>) -> ()
  func.call @f(%k1, %s) : (i32, memref<i32>) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
