// RUN: bufferlens preview --pipeline=bufferlens-pack %s | FileCheck %s
// RUN: bufferlens preview --pipeline=pack %s | FileCheck %s --check-prefix=PRESET

!a = memref<4x6xf32>
!b = memref<6x4xf32>

// %first and %third are never in use together, and %second keeps its alignment.
// CHECK-LABEL: @chain
// CHECK: %[[ARENA:.*]] = memref.alloc() {alignment = 64 : i64} : memref<224xi8>
// CHECK-DAG: %[[AT0:.*]] = arith.constant 0 : index
// CHECK-DAG: %[[AT128:.*]] = arith.constant 128 : index
// CHECK: memref.view %[[ARENA]][%[[AT0]]][]
// CHECK: memref.view %[[ARENA]][%[[AT128]]][]
// CHECK: memref.view %[[ARENA]][%[[AT0]]][]
// CHECK: %result = memref.alloc
// CHECK: memref.dealloc %[[ARENA]]
// CHECK-NEXT: return %result
// PRESET-LABEL: @chain
// PRESET: memref.view
func.func @chain(%in: !a) -> !b {
  %first = memref.alloc() : !a
  linalg.exp ins(%in : !a) outs(%first : !a)
  %second = memref.alloc() {alignment = 64} : !b
  linalg.transpose ins(%first : !a) outs(%second : !b) permutation = [1, 0]
  %third = memref.alloc() : !a
  linalg.transpose ins(%second : !b) outs(%third : !a) permutation = [1, 0]
  %result = memref.alloc() {alignment = 128} : !b
  linalg.transpose ins(%third : !a) outs(%result : !b) permutation = [1, 0]
  memref.dealloc %first : !a
  memref.dealloc %second : !b
  memref.dealloc %third : !a
  return %result : !b
}

func.func private @keep(!a)

// CHECK-LABEL: @left_alone
// CHECK-NOT: memref.view
func.func @left_alone(%in: !a) {
  %kept = memref.alloc() : !a
  %also = memref.alloc() : !a
  call @keep(%kept) : (!a) -> ()
  call @keep(%also) : (!a) -> ()
  scf.forall (%i) in (4) {
    %own = memref.alloc() : !a
    %more = memref.alloc() : !a
    linalg.exp ins(%in : !a) outs(%own : !a)
    linalg.exp ins(%own : !a) outs(%more : !a)
    memref.dealloc %own : !a
    memref.dealloc %more : !a
  }
  memref.dealloc %kept : !a
  memref.dealloc %also : !a
  return
}
