// A memref.dim of the replaced allocation is an affine symbol, which a dim of a collapse_shape is not.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c1 step %c1 {
  %a = memref.alloc() : memref<2x2xi32>
  %e = memref.collapse_shape %a [[0, 1]] : memref<2x2xi32> into memref<4xi32>
  func.call @iota(%e) : (memref<4xi32>) -> ()
  %b = memref.alloc() : memref<4xi32>
  linalg.add ins(%e, %e : memref<4xi32>, memref<4xi32>) outs(%b : memref<4xi32>)
  %n = memref.dim %b, %c0 : memref<4xi32>
  affine.for %j = 0 to %n {
    %x = affine.load %b[%j] : memref<4xi32>
    vector.print %x : i32
  }
  memref.dealloc %b : memref<4xi32>
  memref.dealloc %a : memref<2x2xi32>
  }
  return
}
func.func @iota(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  vector.store %v, %m[%c0] : memref<4xi32>, vector<4xi32>
  return
}
