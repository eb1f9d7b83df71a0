// RUN: %check-rules %s --ignore=copy-into-destination,dead-write > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// Two slots of one arena have different addresses, so the branch is taken.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %arena = memref.alloc() : memref<32xi8>
  %a = memref.view %arena[%c0][] : memref<32xi8> to memref<4xi32>
  %b = memref.view %arena[%c16][] : memref<32xi8> to memref<4xi32>
  %x = memref.alloc() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%x : memref<4xi32>)
  %old = memref.alloc() : memref<4xi32>
  memref.copy %x, %old : memref<4xi32> to memref<4xi32>
  linalg.fill ins(%two : i32) outs(%x : memref<4xi32>)
  %pa = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %pb = memref.extract_aligned_pointer_as_index %b : memref<4xi32> -> index
  %differ = arith.cmpi ne, %pa, %pb : index
  scf.if %differ {
    %v = memref.load %old[%c0] : memref<4xi32>
    vector.print %v : i32
  }
  memref.dealloc %old : memref<4xi32>
  memref.dealloc %x : memref<4xi32>
  memref.dealloc %arena : memref<32xi8>
  return
}
