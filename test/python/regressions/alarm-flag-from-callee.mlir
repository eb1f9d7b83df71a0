// A global records who owns the buffer, and a callee reads it back.
memref.global "private" @owned : memref<i1> = dense<false>
func.func @is_owned() -> i1 {
  %g = memref.get_global @owned : memref<i1>
  %p = memref.load %g[] : memref<i1>
  return %p : i1
}
func.func @f(%own: i1) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %v = memref.load %a[%c0] : memref<4xi32>
  vector.print %v : i32
  %g = memref.get_global @owned : memref<i1>
  memref.store %own, %g[] : memref<i1>
  scf.if %own {
  } else {
    memref.dealloc %a : memref<4xi32>
  }
  %p = call @is_owned() : () -> i1
  scf.if %p {
    memref.dealloc %a : memref<4xi32>
  }
  return
}
func.func @main() {
  %false = arith.constant false
  %true = arith.constant true
  call @f(%true) : (i1) -> ()
  call @f(%false) : (i1) -> ()
  return
}
