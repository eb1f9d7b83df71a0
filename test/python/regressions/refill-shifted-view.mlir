// The copied elements straddle those that were filled.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %raw = memref.alloc() : memref<16xi8>
  %all = memref.view %raw[%c0][] : memref<16xi8> to memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%all : memref<4xi32>)
  %mid = memref.view %raw[%c1][] : memref<16xi8> to memref<2xi32>
  %out = memref.alloca() : memref<2xi32>
  memref.copy %mid, %out : memref<2xi32> to memref<2xi32>
  %x = memref.load %out[%c0] : memref<2xi32>
  vector.print %x : i32
  memref.dealloc %raw : memref<16xi8>
  return
}
