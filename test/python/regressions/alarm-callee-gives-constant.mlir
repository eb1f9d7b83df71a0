// The callee's result is no input: it is always 4.
func.func @count() -> index {
  %c4 = arith.constant 4 : index
  return %c4 : index
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %n = call @count() : () -> index
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %v = memref.load %a[%c0] : memref<4xi32>
  vector.print %v : i32
  %p = arith.cmpi sgt, %n, %c0 : index
  scf.if %p {
    memref.dealloc %a : memref<4xi32>
  }
  return
}
