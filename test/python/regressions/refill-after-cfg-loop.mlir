// A path that leaves in the first iteration has the store after the fill, so the copy is no fill.
func.func @f(%n: index, %out: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %true = arith.constant true
  %false = arith.constant false
  %row = memref.alloca() : memref<4xi32>
  cf.br ^head(%c0, %true : index, i1)
^head(%i: index, %first: i1):
  linalg.fill ins(%k0 : i32) outs(%row : memref<4xi32>)
  scf.if %first { memref.store %k7, %row[%i] : memref<4xi32> }
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^head(%next, %false : index, i1), ^done
^done:
  memref.copy %row, %out : memref<4xi32> to memref<4xi32>
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = memref.alloca() : memref<4xi32>
  func.call @f(%c1, %out) : (index, memref<4xi32>) -> ()
  func.call @show(%out) : (memref<4xi32>) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
