// An address comparison first holds in iteration 4.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<4xi32>)
  %w = memref.alloca() : memref<4xi32>
  %x = memref.alloca() : memref<4xi32>
  %y = memref.alloca() : memref<4xi32>
  %z = memref.alloca() : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  memref.copy %a, %c : memref<4xi32> to memref<4xi32>
  %pz = memref.extract_aligned_pointer_as_index %z : memref<4xi32> -> index
  %r:4 = scf.for %i = %c0 to %c4 step %c1 iter_args(%p = %w, %q = %x, %s = %y, %t = %z) -> (memref<4xi32>, memref<4xi32>, memref<4xi32>, memref<4xi32>) {
    %pp = memref.extract_aligned_pointer_as_index %p : memref<4xi32> -> index
    %e = arith.cmpi eq, %pp, %pz : index
    scf.if %e {
      memref.store %k9, %a[%c0] : memref<4xi32>
    }
    scf.yield %q, %s, %t, %p : memref<4xi32>, memref<4xi32>, memref<4xi32>, memref<4xi32>
  }
  %v1 = memref.load %c[%c0] : memref<4xi32>
  vector.print %v1 : i32
  memref.dealloc %c : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return
}
