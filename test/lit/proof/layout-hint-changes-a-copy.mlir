// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The written layout contradicts the strides, so changing it is no safe fix.
memref.global "private" @g : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
func.func @main() {
  %c1 = arith.constant 1 : index
  %g = memref.get_global @g : memref<8xi32>
  %t = memref.reinterpret_cast %g to offset: [0], sizes: [2, 2], strides: [4, 1] : memref<8xi32> to memref<?x?xi32> // hint: reinterpret-cast-type
  %o = memref.alloca() : memref<2x2xi32>
  memref.copy %t, %o : memref<?x?xi32> to memref<2x2xi32>
  %v = memref.load %o[%c1, %c1] : memref<2x2xi32>
  vector.print %v : i32
  return
}
