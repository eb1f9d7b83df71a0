// A pass that fails, crashes or hangs leaves the last good step.
// DEFINE: %{preview} = not bufferlens preview --load-pass-plugin=%libs/PoolPlugin.so %s
// RUN: %{preview} --pipeline=cse,buffer-deallocation-pipeline 2>&1 | FileCheck %s --check-prefixes=CHECK,FREES
// RUN: %{preview} --pipeline=cse,pool-crash,canonicalize 2>&1 | FileCheck %s --check-prefixes=CHECK,CRASH
// RUN: %{preview} --pipeline=cse,transform-interpreter 2>&1 | FileCheck %s --check-prefixes=CHECK,FAILS
// RUN: %{preview} --pipeline=pool-hang --time-limit=0.5 2>&1 | FileCheck %s --check-prefix=HANG

// CHECK: func.func @f
// CHECK-NOT: %again
// CHECK: return %n, %n
func.func @f(%m: memref<4xf32>, %x: i32) -> (i32, i32) {
  %n = arith.muli %x, %x : i32
  %again = arith.muli %x, %x : i32
  // FREES: failures.mlir:[[@LINE+1]]: error: 'ownership-based-buffer-deallocation' refuses IR that already frees
  memref.dealloc %m : memref<4xf32>
  return %n, %again : i32, i32
}
// CRASH: error: 'pool-crash' crashed (Aborted)
// FAILS: error: 'transform-interpreter' failed: could not find a nested named sequence
// HANG: error: {{.*}} did not end within the limit of 0.5 s
