// The free is skipped when %i is 0.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %o = memref.alloca() : memref<4xi32>
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%cur = %o) -> memref<4xi32> {
    %later = arith.cmpi ne, %i, %c0 : index
    scf.if %later {
      memref.dealloc %cur : memref<4xi32>
    }
    %x = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%x : memref<4xi32>)
    scf.yield %x : memref<4xi32>
  }
  %v1 = memref.load %r[%c0] : memref<4xi32>
  vector.print %v1 : i32
  memref.dealloc %r : memref<4xi32>
  return
}
