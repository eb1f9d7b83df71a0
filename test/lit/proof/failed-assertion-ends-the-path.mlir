// RUN: %check-rules %s > %t.mlir
// Nothing runs after 'cf.assert %false'.
func.func @f(%bad: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %false = arith.constant false
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<4xi32>)
  scf.if %bad {
    memref.dealloc %a : memref<4xi32>
    cf.assert %false, "bad input"
  }
  %v = memref.load %a[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return %v : i32
}
func.func @main() {
  %false = arith.constant false
  %v = call @f(%false) : (i1) -> i32
  vector.print %v : i32
  return
}
