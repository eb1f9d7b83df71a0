// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The snapshot is needed. '%first' is true at the write, and false by the time of the read.
func.func @f(%a: memref<1xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k = arith.constant 99 : i32
  %tmp = memref.alloc() : memref<1xi32>
  memref.copy %a, %tmp : memref<1xi32> to memref<1xi32>
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %first = arith.cmpi eq, %i, %c0 : index
  scf.if %first {
    memref.store %k, %a[%c0] : memref<1xi32>
  }
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^loop(%next : index), ^exit
^exit:
  %r = scf.if %first -> i32 {
    scf.yield %k : i32
  } else {
    %x = memref.load %tmp[%c0] : memref<1xi32>
    scf.yield %x : i32
  }
  memref.dealloc %tmp : memref<1xi32>
  return %r : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %s = arith.constant 7 : i32
  %a = memref.alloca() : memref<1xi32>
  memref.store %s, %a[%c0] : memref<1xi32>
  %r = call @f(%a, %c3) : (memref<1xi32>, index) -> i32
  vector.print %r : i32
  return
}
