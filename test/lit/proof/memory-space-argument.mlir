// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// Something else may see the memory of an argument or a global.
func.func @f(%a: memref<4xi32, "mmio">, %s: memref<4xi32>, %k: i32) {
  memref.copy %s, %a : memref<4xi32> to memref<4xi32, "mmio"> // warning: redundant-copy
  linalg.fill ins(%k : i32) outs(%a : memref<4xi32, "mmio">)
  return
}
