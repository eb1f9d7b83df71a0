// A memref.dim of the replaced allocation is an affine symbol, which a dim of a select is not.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %init = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%init : memref<4xi32>)
  memref.store %k2, %init[%c0] : memref<4xi32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %init) -> (memref<4xi32>) {
    %new = memref.alloc() : memref<4xi32>
    %n = memref.dim %new, %c0 : memref<4xi32>
    affine.for %j = 0 to %n {
      %x = affine.load %old[3 - %j] : memref<4xi32>
      affine.store %x, %new[%j] : memref<4xi32>
    }
    memref.dealloc %old : memref<4xi32>
    scf.yield %new : memref<4xi32>
  }
  func.call @show(%r) : (memref<4xi32>) -> ()
  memref.dealloc %r : memref<4xi32>
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
