// The rank is 2, so the load never runs.
func.func @f(%m: memref<2x2xi32>, %shape: memref<2xindex>) {
  %c2 = arith.constant 2 : index
  %r = memref.rank %m : memref<2x2xi32>
  %p = arith.cmpi sgt, %r, %c2 : index
  scf.if %p {
    %x = memref.load %shape[%c2] : memref<2xindex>
    vector.print %x : index
  }
  vector.print %r : index
  return
}
func.func @main() {
  %a = memref.alloca() : memref<2x2xi32>
  %s = memref.alloca() : memref<2xindex>
  func.call @f(%a, %s) : (memref<2x2xi32>, memref<2xindex>) -> ()
  return
}
