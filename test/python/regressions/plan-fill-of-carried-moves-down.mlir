// The first use of %new's range is a fill of the carried %old, which is %init at first and is read before the second use.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %true = arith.constant true
  %false = arith.constant false
  %init = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k9 : i32) outs(%init : memref<4xi32>)
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init, %own = %false) -> (memref<4xi32>, i1) {
    %new = memref.alloc() : memref<4xi32>
    linalg.fill ins(%k1 : i32) outs(%old : memref<4xi32>)
    func.call @show(%init) : (memref<4xi32>) -> ()
    %t = memref.alloc() : memref<64xi32>
    memref.store %k9, %t[%c0] : memref<64xi32>
  %tv = memref.load %t[%c0] : memref<64xi32>
  vector.print %tv : i32
  memref.dealloc %t : memref<64xi32>
    linalg.add ins(%old, %old : memref<4xi32>, memref<4xi32>) outs(%new : memref<4xi32>)
    scf.if %own {
      memref.dealloc %old : memref<4xi32>
    }
    scf.yield %new, %true : memref<4xi32>, i1
  }
  func.call @show(%r#0) : (memref<4xi32>) -> ()
  memref.dealloc %r#0 : memref<4xi32>
  memref.dealloc %init : memref<4xi32>
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
