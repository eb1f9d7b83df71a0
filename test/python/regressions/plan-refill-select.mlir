// The fill reaches the copy's source only in the first iteration, so later copies do not hold the present scalar.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k7 = arith.constant 7 : i32
  %k9 = arith.constant 9 : i32
  %true = arith.constant true
  %false = arith.constant false
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k9 : i32) outs(%b : memref<4xi32>)
  %a = memref.alloc() : memref<4xi32>
  %out = memref.alloca() : memref<4xi32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%first = %true) -> (i1) {
    %x = arith.index_cast %i : index to i32
    %m = arith.select %first, %a, %b : memref<4xi32>
    linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
    memref.copy %a, %out : memref<4xi32> to memref<4xi32>
    memref.store %k7, %out[%c0] : memref<4xi32>
    func.call @show(%out) : (memref<4xi32>) -> ()
    func.call @show(%b) : (memref<4xi32>) -> ()
    scf.yield %false : i1
  }
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
