// No i8 exceeds 127.
func.func @f(%x: i8) {
  %b127 = arith.constant 127 : i8
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %v = memref.load %a[%c0] : memref<4xi32>
  vector.print %v : i32
  %p = arith.cmpi sle, %x, %b127 : i8
  scf.if %p {
    memref.dealloc %a : memref<4xi32>
  }
  return
}
func.func @main() {
  %b1 = arith.constant 1 : i8
  call @f(%b1) : (i8) -> ()
  return
}
