// The copy reads what the fill wrote in the iteration before, when its scalar was another.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k7 = arith.constant 7 : i32
  %k9 = arith.constant 9 : i32
  %true = arith.constant true
  %false = arith.constant false
  %out = memref.alloca() : memref<4xi32>
  %init = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k9 : i32) outs(%init : memref<4xi32>)
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%old = %init, %has = %false) -> (memref<4xi32>, i1) {
    %x = arith.index_cast %i : index to i32
    %new = memref.alloc() : memref<4xi32>
    linalg.fill ins(%x : i32) outs(%new : memref<4xi32>)
    scf.if %has {
      memref.copy %old, %out : memref<4xi32> to memref<4xi32>
      memref.store %k7, %out[%c0] : memref<4xi32>
      func.call @show(%out) : (memref<4xi32>) -> ()
    }
    memref.dealloc %old : memref<4xi32>
    scf.yield %new, %true : memref<4xi32>, i1
  }
  func.call @show(%r#0) : (memref<4xi32>) -> ()
  memref.dealloc %r#0 : memref<4xi32>
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
