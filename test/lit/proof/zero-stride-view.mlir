// RUN: %check-rules %s --ignore=copy-into-destination,dead-write > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The copy is needed. With a stride of 0 the fill writes one element.
memref.global "private" @g : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k = arith.constant 9 : i32
  %g = memref.get_global @g : memref<4xi32>
  %b = memref.alloca() : memref<4xi32>
  linalg.fill ins(%k : i32) outs(%b : memref<4xi32>)
  memref.copy %g, %b : memref<4xi32> to memref<4xi32>
  %v = memref.subview %b[0] [4] [%c0] : memref<4xi32> to memref<4xi32, strided<[?]>>
  linalg.fill ins(%k : i32) outs(%v : memref<4xi32, strided<[?]>>)
  %r = vector.load %b[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
