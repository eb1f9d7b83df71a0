// These lines would tell Bufferlens that the file is not meant for One-Shot.
// RUN: grep -v '^//' %s > %t.mlir
// RUN: %check-rules %t.mlir | FileCheck %s

!part = tensor<4xf32>
!all = tensor<8xf32>

// CHECK-LABEL: @inserted
// CHECK-NEXT: %slice = tensor.extract_slice %all[%at] [4] [1]
// CHECK-NEXT: outs(%slice
func.func @inserted(%x: !part, %all: !all, %at: index) -> !all {
  %e = tensor.empty() : !part
  %y = linalg.exp ins(%x : !part) outs(%e : !part) -> !part
  %r = tensor.insert_slice %y into %all[%at] [4] [1] : !part into !all // hint: copy-into-destination
  return %r : !all
}

// CHECK-LABEL: @joined
// CHECK-NOT: tensor.concat
// CHECK: return
func.func @joined(%x: !part) -> !all {
  %e = tensor.empty() : !part
  %y = linalg.exp ins(%x : !part) outs(%e : !part) -> !part
  %r = tensor.concat dim(0) %x, %y : (!part, !part) -> !all // hint: copy-into-destination
  return %r : !all
}

// CHECK-LABEL: @copied_constant
// CHECK: %filled = linalg.fill
// CHECK-NEXT: tensor.insert %v into %filled
func.func @copied_constant(%v: f32, %i: index) -> !part {
  %zeros = arith.constant dense<0.0> : !part
  %r = tensor.insert %v into %zeros[%i] : !part // warning: out-of-place-copy
  return %r : !part
}

func.func @destination_is_read_first(%x: !part, %all: !all, %i: index) -> (!all, f32) {
  %e = tensor.empty() : !part
  %y = linalg.exp ins(%x : !part) outs(%e : !part) -> !part
  %old = tensor.extract %all[%i] : !all
  %r = tensor.insert_slice %y into %all[0] [4] [1] : !part into !all
  return %r, %old : !all, f32
}

func.func @old_contents_matter(%x: !part, %all: !all, %v: f32, %i: index) -> !all {
  %y = tensor.insert %v into %x[%i] : !part
  %r = tensor.insert_slice %y into %all[0] [4] [1] : !part into !all
  return %r : !all
}
