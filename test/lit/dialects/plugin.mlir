// The rules understand a project's ops through their memory effects.
// RUN: %check-rules %s --load-dialect-plugin=%libs/PoolPlugin.so
// RUN: sed 's/RUN[:].*//' %s > %t.mlir && not pool-bufferlens check --format=json %t.mlir > %t.linked
// RUN: not bufferlens check --format=json --load-dialect-plugin=%libs/PoolPlugin.so %t.mlir | diff - %t.linked

// Without the dialect there is one remark, and no alarm.
// RUN: bufferlens check %s | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: [unknown-dialect]

// RUN: bufferlens preview --load-dialect-plugin=%libs/PoolPlugin.so --load-pass-plugin=%libs/PoolPlugin.so --pipeline=pool-release-first --function=sound --steps %s 2>&1 | FileCheck %s
// RUN: pool-bufferlens preview --pipeline=pool-release-first --function=sound --steps %s 2>&1 | FileCheck %s

// RUN: not bufferlens check --load-dialect-plugin=%t.missing.so %s 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not bufferlens check --load-pass-plugin=%t.missing.so %s 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: bufferlens: error: Could not load library '{{.*}}missing.so'

// CHECK: allocations 1, copies 0, clones 0, deallocs 1
// CHECK: IR Dump After pool-release-first
// CHECK: pool.release %b
// CHECK-NEXT: pool.peek %b
func.func @sound() {
  %b = pool.acquire : memref<4xf32>
  // CHECK: plugin.mlir:[[@LINE+1]]: warning: after 'pool-release-first', {{.*}} [use-after-free]
  pool.peek %b : memref<4xf32>
  pool.release %b : memref<4xf32>
  return
}

func.func @faulty() {
  %b = pool.acquire : memref<4xf32>
  %lost = pool.acquire : memref<4xf32> // warning: leak
  pool.peek %lost : memref<4xf32>
  pool.release %b : memref<4xf32>
  pool.peek %b : memref<4xf32> // error: use-after-free
  pool.release %b : memref<4xf32> // error: double-free
  return
}
