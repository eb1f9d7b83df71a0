// A name changes only where a pass moves it into the scope of its namesake.
// RUN: bufferlens preview --pipeline=loop-invariant-code-motion %s | FileCheck %s
// RUN: bufferlens preview --pipeline=loop-invariant-code-motion %s | mlir-opt > %t.ours
// RUN: mlir-opt --loop-invariant-code-motion %s | diff - %t.ours

func.func private @use(index)

func.func @hoisted(%lo: index, %hi: index) {
  // CHECK: %x = arith.addi
  // CHECK: call @use(%x)
  scf.for %i = %lo to %hi step %lo {
    %x = arith.addi %lo, %hi : index
    func.call @use(%x) : (index) -> ()
  }
  // CHECK: %x_0 = arith.muli
  // CHECK: scf.for %i =
  // CHECK: call @use(%x_0)
  scf.for %i = %lo to %hi step %lo {
    %x = arith.muli %lo, %hi : index
    func.call @use(%x) : (index) -> ()
  }
  return
}
