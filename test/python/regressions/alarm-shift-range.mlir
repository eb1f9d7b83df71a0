// The top byte of a word is less than 256.
func.func @f(%x: i32) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k24 = arith.constant 24 : i32
  %k256 = arith.constant 256 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %v = memref.load %a[%c0] : memref<4xi32>
  vector.print %v : i32
  %n = arith.shrui %x, %k24 : i32
  %p = arith.cmpi ult, %n, %k256 : i32
  scf.if %p {
    memref.dealloc %a : memref<4xi32>
  }
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  call @f(%k1) : (i32) -> ()
  return
}
