// The reshape reads its own source, as its shape.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %s = memref.alloca() : memref<2xindex>
  %a = memref.alloca() : memref<2xindex>
  memref.store %c1, %s[%c0] : memref<2xindex>
  memref.store %c2, %s[%c1] : memref<2xindex>
  memref.store %c2, %a[%c0] : memref<2xindex>
  memref.store %c1, %a[%c1] : memref<2xindex>
  memref.copy %s, %a : memref<2xindex> to memref<2xindex>
  %x = memref.reshape %a(%a) : (memref<2xindex>, memref<2xindex>) -> memref<?x?xindex>
  %d = memref.dim %x, %c0 : memref<?x?xindex>
  vector.print %d : index
  linalg.fill ins(%c0 : index) outs(%a : memref<2xindex>)
  return
}
