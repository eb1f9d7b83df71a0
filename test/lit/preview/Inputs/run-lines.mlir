// RUN: acme-opt %s --split-input-file \
// RUN:   --cse | acme-opt -canonicalize="top-down=false" | FileCheck %s
// RUN: acme-opt %s --pass-pipeline="builtin.module(func.func(cse))"; touch shell-ran
// RUN: acme-opt %s --snapshot-op-locations=filename=snapshot.mlir
// RUN: acme-opt %s --acme-lower
func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.andi %a, %b : i32
  return %c : i32
}
