// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: mlir-opt %s --emit-bytecode -o a.mlirbc && cp a.mlirbc original
// RUN: not bufferlens check . 2>&1 | FileCheck %s --implicit-check-not=fix
// RUN: bufferlens preview - < a.mlirbc | FileCheck %s --check-prefix=PREVIEW

// RUN: bufferlens check --fix a.mlirbc 2> log || echo "exit $?" >> log
// RUN: FileCheck %s --check-prefix=FIX < log
// RUN: cmp a.mlirbc original

// RUN: head -c 40 original > cut.mlirbc
// RUN: not bufferlens check cut.mlirbc 2>&1 | FileCheck %s --check-prefix=CUT

// CHECK: a.mlirbc:4:5: warning: {{.*}} [duplicate-cast]
// CHECK-NEXT: %cast_0 = memref.cast %arg0
// PREVIEW: arith.constant dense_resource<blob>
// PREVIEW: blob: "0x040000000100000002000000"
// FIX: cannot fix 'a.mlirbc', which is bytecode
// FIX: exit 2
// CUT: cannot read the bytecode in 'cut.mlirbc': {{.+}}
func.func @f(%m: memref<4xf32>) -> (memref<?xf32>, memref<?xf32>, tensor<2xi32>) {
  %a = memref.cast %m : memref<4xf32> to memref<?xf32>
  %b = memref.cast %m : memref<4xf32> to memref<?xf32>
  %c = arith.constant dense_resource<blob> : tensor<2xi32>
  return %a, %b, %c : memref<?xf32>, memref<?xf32>, tensor<2xi32>
}

{-# dialect_resources: { builtin: { blob: "0x040000000100000002000000" } } #-}
