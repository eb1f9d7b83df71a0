// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// Something else may see the memory of an argument or a global.
memref.global "private" @g : memref<4xi32, #gpu.address_space<workgroup>>
func.func @f(%s: memref<4xi32>, %k: i32) {
  %a = memref.get_global @g : memref<4xi32, #gpu.address_space<workgroup>>
  memref.copy %s, %a : memref<4xi32> to memref<4xi32, #gpu.address_space<workgroup>>
  linalg.fill ins(%k : i32) outs(%a : memref<4xi32, #gpu.address_space<workgroup>>)
  return
}
