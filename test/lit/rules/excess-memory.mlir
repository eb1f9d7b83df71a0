// RUN: %check-rules %s | FileCheck %s
// RUN: grep -v '^// RUN' %s > %t.mlir
// RUN: not bufferlens check %t.mlir 2>&1 | FileCheck %s --check-prefix=TEXT --implicit-check-not=': hint: '"'"
// RUN: mlir-opt --load-pass-plugin=%libs/BufferlensPlugin.so -p 'builtin.module(bufferlens-simplify)' %s \
// RUN:   | FileCheck %s --check-prefix=PASS

!big = memref<1024x1024xf32>
!small = memref<4xf32>

// TEXT: warning: peak 12 MiB could be 4 MiB; 3 allocations could be 1 [excess-memory]
// CHECK-LABEL: @layers
// CHECK-NEXT: %a = memref.alloc() : !big
// CHECK-NEXT: linalg.exp ins(%in : !big) outs(%a : !big)
// CHECK-NEXT: linalg.tanh ins(%a : !big) outs(%a : !big) // the gate
// CHECK-NEXT: linalg.abs ins(%a : !big) outs(%a : !big)
// CHECK-NEXT: linalg.log ins(%a : !big) outs(%out : !big)
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: return
// PASS-LABEL: @layers
// PASS: memref.alloc
// PASS-NOT: memref.alloc
// PASS: return
func.func @layers(%in: !big, %out: !big) { // warning: excess-memory
  %a = memref.alloc() : !big
  linalg.exp ins(%in : !big) outs(%a : !big)
  %b = memref.alloc() : !big // hint: reusable-buffer
  linalg.tanh ins(%a : !big) outs(%b : !big) // the gate
  %c = memref.alloc() : !big // hint: reusable-buffer
  linalg.abs ins(%b : !big) outs(%c : !big)
  linalg.log ins(%c : !big) outs(%out : !big)
  memref.dealloc %a : !big // hint: late-dealloc
  memref.dealloc %b : !big
  memref.dealloc %c : !big
  return
}

// CHECK-LABEL: @one_is_ignored
// CHECK: linalg.tanh ins(%a : !small) outs(%b : !small)
// CHECK-NEXT: linalg.abs ins(%b : !small) outs(%b : !small)
func.func @one_is_ignored(%in: !small) -> !small { // information: excess-memory
  %a = memref.alloc() : !small
  linalg.exp ins(%in : !small) outs(%a : !small)
  %b = memref.alloc() : !small // bufferlens-ignore: reusable-buffer
  linalg.tanh ins(%a : !small) outs(%b : !small)
  %c = memref.alloc() : !small // hint: reusable-buffer
  linalg.abs ins(%b : !small) outs(%c : !small)
  memref.dealloc %a : !small // hint: late-dealloc
  memref.dealloc %b : !small
  return %c : !small
}

// %t holds two values, and need not be held while %wide is.
// TEXT: peak 12 MiB could be 4 MiB
func.func @held_between_two_values(%m: !big, %flat: memref<1048576xf32>) { // warning: excess-memory
  %t = memref.alloc() : !big
  linalg.exp ins(%m : !big) outs(%t : !big)
  linalg.transpose ins(%t : !big) outs(%m : !big) permutation = [1, 0]
  %wide = memref.alloc() : memref<1048576xf32>
  linalg.exp ins(%flat : memref<1048576xf32>) outs(%wide : memref<1048576xf32>)
  linalg.add ins(%flat, %wide : memref<1048576xf32>, memref<1048576xf32>) outs(%flat : memref<1048576xf32>)
  linalg.exp ins(%m : !big) outs(%t : !big)
  %u = memref.alloc() : !big // hint: reusable-buffer
  linalg.tanh ins(%t : !big) outs(%u : !big)
  memref.dealloc %wide : memref<1048576xf32> // hint: late-dealloc
  memref.dealloc %t : !big
  linalg.transpose ins(%u : !big) outs(%m : !big) permutation = [1, 0]
  memref.dealloc %u : !big
  return
}

func.func @nothing_to_save(%in: !big) -> !big {
  %a = memref.alloc() : !big
  linalg.exp ins(%in : !big) outs(%a : !big)
  return %a : !big
}
