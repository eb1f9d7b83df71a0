// Who owns the buffer is stored through a view of the argument that it is loaded from.
func.func @f(%flags: memref<2xi1>, %own: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %v = memref.load %a[%c0] : memref<4xi32>
  vector.print %v : i32
  %s = memref.subview %flags[1] [1] [1] : memref<2xi1> to memref<i1, strided<[], offset: 1>>
  memref.store %own, %s[] : memref<i1, strided<[], offset: 1>>
  scf.if %own {
  } else {
    memref.dealloc %a : memref<4xi32>
  }
  %p = memref.load %flags[%c1] : memref<2xi1>
  scf.if %p {
    memref.dealloc %a : memref<4xi32>
  }
  return
}
func.func @main() {
  %false = arith.constant false
  %true = arith.constant true
  %f = memref.alloca() : memref<2xi1>
  call @f(%f, %true) : (memref<2xi1>, i1) -> ()
  call @f(%f, %false) : (memref<2xi1>, i1) -> ()
  return
}
