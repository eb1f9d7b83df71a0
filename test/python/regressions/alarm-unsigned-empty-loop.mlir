// Unsigned, 200 is above 2, so the loop never runs.
func.func @main() {
  %b1 = arith.constant 1 : i8
  %b2 = arith.constant 2 : i8
  %b200 = arith.constant 200 : i8
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  scf.for unsigned %i = %b200 to %b2 step %b1 : i8 {
    %j = arith.index_cast %i : i8 to index
    %x = memref.load %a[%j] : memref<4xi32>
    vector.print %x : i32
  }
  memref.dealloc %a : memref<4xi32>
  return
}
