// Only mlir-opt has the test dialect, so it stands for a project's program.
// RUN: not bufferlens preview %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: bufferlens preview --opt=mlir-opt --steps --pipeline='--cse --canonicalize' %s | FileCheck %s
// RUN: not bufferlens preview --opt=mlir-opt --pipeline=cse,test-pass-failure %s 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: not bufferlens preview --opt=%t.missing %s 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: printf '#!/bin/sh\nkill -SEGV $$\n' > %t.crash && chmod +x %t.crash
// RUN: not bufferlens preview --opt=%t.crash %s 2>&1 | FileCheck %s --check-prefix=CRASH

// A folder's settings cannot name a program.
// RUN: rm -rf %t && mkdir %t && cp %s %t/a.mlir
// RUN: echo '{"optPath": "mlir-opt"}' > %t/.bufferlens.json
// RUN: not bufferlens preview %t/a.mlir 2>&1 | FileCheck %s --check-prefix=UNTRUSTED --implicit-check-not=func.func

// UNKNOWN: unknown dialect 'test'
// CHECK: IR Dump After cse
// CHECK: %both = arith.andi %a, %a
// CHECK: IR Dump After canonicalize
// CHECK: func.func @f(%x: i64)
// CHECK-NEXT: %a = arith.muli %x, %x
// CHECK-NEXT: "test.format_infer_variadic_type_from_non_variadic"(%a, %a)
// FAILS: arith.andi %a, %a
// FAILS: error: 'test-pass-failure' failed
// MISSING: cannot run it: No such file or directory
// CRASH: it crashed (Segmentation fault)
// UNTRUSTED: optPath
func.func @f(%x: i64) {
  %a = arith.muli %x, %x : i64
  %b = arith.muli %x, %x : i64
  %both = arith.andi %a, %b : i64
  test.format_infer_variadic_type_from_non_variadic %both, %both : i64
  return
}
