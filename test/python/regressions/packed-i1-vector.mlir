// A vector<8xi1> is stored as one byte.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloca() : memref<8xi1>
  %b = memref.alloca() : memref<8xi1>
  linalg.fill ins(%true : i1) outs(%a : memref<8xi1>)
  linalg.fill ins(%false : i1) outs(%b : memref<8xi1>)
  memref.copy %a, %b : memref<8xi1> to memref<8xi1>
  %t = arith.constant dense<true> : vector<8xi1>
  vector.store %t, %b[%c0] : memref<8xi1>, vector<8xi1>
  %v = memref.load %b[%c3] : memref<8xi1>
  vector.print %v : i1
  return
}
