// A block uses a new splat constant of a block that dominates it but comes later in the text.
memref.global "private" constant @g : memref<4xi32> = dense<6>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %a = memref.alloca() : memref<4xi32>
  %b = memref.alloca() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%b : memref<4xi32>)
  cf.br ^make
^use:
  memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  %v1 = memref.load %b[%c0] : memref<4xi32>
  vector.print %v1 : i32
  return
^make:
  %g = memref.get_global @g : memref<4xi32>
  memref.copy %g, %a : memref<4xi32> to memref<4xi32>
  cf.br ^use
}
