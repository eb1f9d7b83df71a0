// Both sides keep the source's names, so a diff shows only what changed.
// RUN: bufferlens preview %s | FileCheck %s
// RUN: bufferlens preview --diff %s | grep '^[-+] ' | FileCheck %s --check-prefix=DIFF --implicit-check-not={{.}} --match-full-lines

// The output is the IR that mlir-opt gives.
// RUN: bufferlens preview %s | mlir-opt > %t.ours
// RUN: mlir-opt --canonicalize %s | mlir-opt | diff - %t.ours

// CRLF and a byte order mark change nothing.
// RUN: bufferlens preview --steps %s > %t.clean
// RUN: (printf '\357\273\277'; sed 's/$/\r/' %s) | bufferlens preview --steps - | diff - %t.clean

// CHECK: #shift = affine_map<()[s0] -> (s0 + 1)>
#shift = affine_map<()[s0] -> (s0 + 1)>

// CHECK-LABEL: func.func @numbers(%7: i32, %arg0: i32)
func.func @numbers(%7: i32, %arg0: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %3 = arith.addi %7, %zero : i32
  // CHECK-NEXT: %1 = arith.muli %7, %arg0
  %1 = arith.muli %3, %arg0 : i32
  return %1 : i32
}
// DIFF: - %zero = arith.constant 0 : i32
// DIFF: - %3 = arith.addi %7, %zero : i32
// DIFF: - %1 = arith.muli %3, %arg0 : i32
// DIFF: + %1 = arith.muli %7, %arg0 : i32

// A new constant does not take the name of the one that was erased.
// CHECK-LABEL: func.func @fresh
func.func @fresh() -> index {
  // CHECK-NEXT: %c4_0 = arith.constant 4 : index
  %c4 = arith.constant 2 : index
  %sum = arith.addi %c4, %c4 : index
  return %sum : index
}
// DIFF: - %c4 = arith.constant 2 : index
// DIFF: - %sum = arith.addi %c4, %c4 : index
// DIFF: - return %sum : index
// DIFF: + %c4_0 = arith.constant 4 : index
// DIFF: + return %c4_0 : index

func.func private @pair(index) -> (i1, index)

// CHECK-LABEL: func.func @groups_and_blocks
func.func @groups_and_blocks(%n: index, %ok: i1) -> index {
  // CHECK-NEXT: %next = affine.apply #shift()[%n]
  %next = affine.apply #shift()[%n]
  cf.br ^loop(%n : index)
// CHECK: ^loop(%i: index):
^loop(%i: index):
  // CHECK-NEXT: %r:2 = call @pair(%i)
  %r:2 = call @pair(%i) : (index) -> (i1, index)
  // CHECK-NEXT: cf.cond_br %r#0, ^loop(%r#1 : index), ^done
  cf.cond_br %r#0, ^loop(%r#1 : index), ^done
^done:
  // CHECK: cf.assert %ok, "%bl.1 is text, and so is ^bb1"
  cf.assert %ok, "%bl.1 is text, and so is ^bb1"
  return %next : index
}
