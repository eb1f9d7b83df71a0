// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The callee relies on the alignment of the temporary.
func.func @g(%a: memref<4xi32> {llvm.align = 64 : i64}) attributes {vendor.async} {
  %c0 = arith.constant 0 : index
  %v1 = memref.load %a[%c0] : memref<4xi32>
  vector.print %v1 : i32
  return
}
func.func @f(%s: memref<4xi32>) {
  %t = memref.alloc() {alignment = 64} : memref<4xi32>
  memref.copy %s, %t : memref<4xi32> to memref<4xi32>
  call @g(%t) : (memref<4xi32>) -> ()
  memref.dealloc %t : memref<4xi32>
  return
}
