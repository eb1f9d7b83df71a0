// The second call does not touch the freed buffer, since the bit is clear.
func.func @op(%m: memref<4xi32>, %flags: i32) {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %bit = arith.andi %flags, %k1 : i32
  %p = arith.cmpi ne, %bit, %k0 : i32
  scf.if %p { func.call @show(%m) : (memref<4xi32>) -> () }
  return
}
func.func @main() {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k7 : i32) outs(%a : memref<4xi32>)
  func.call @op(%a, %k1) : (memref<4xi32>, i32) -> ()
  memref.dealloc %a : memref<4xi32>
  func.call @op(%a, %k0) : (memref<4xi32>, i32) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
