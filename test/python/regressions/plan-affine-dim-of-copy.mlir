// The size of the copy is an affine symbol, and that of its source is not.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %sz = memref.alloca() : memref<index>
  memref.store %c4, %sz[] : memref<index>
  scf.for %i = %c0 to %c2 step %c1 {
    %m = memref.load %sz[] : memref<index>
    %a = memref.alloc(%m) : memref<?xi32>
    %am = memref.cast %a : memref<?xi32> to memref<4xi32>
    func.call @iota(%am) : (memref<4xi32>) -> ()
    %b = memref.alloc(%c4) : memref<?xi32>
    memref.copy %a, %b : memref<?xi32> to memref<?xi32>
    %n = memref.dim %b, %c0 : memref<?xi32>
    affine.for %j = 0 to %n {
      %v = affine.load %b[%j] : memref<?xi32>
      vector.print %v : i32
    }
    memref.dealloc %a : memref<?xi32>
    memref.dealloc %b : memref<?xi32>
  }
  return
}

func.func @iota(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  vector.store %v, %m[%c0] : memref<4xi32>, vector<4xi32>
  return
}
