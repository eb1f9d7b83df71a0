// RUN: %check-rules %s --select=duplicate-cast,redundant-cast,copy-into-destination > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir

// One-Shot takes a returned tensor to be writable, but this one is a constant.
func.func private @table() -> tensor<?xi32> {
  %table = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %any = tensor.cast %table : tensor<4xi32> to tensor<?xi32>
  return %any : tensor<?xi32>
}
func.func @returned(%i: index, %x: i32) -> (i32, tensor<4xi32>) {
  %t = call @table() : () -> tensor<?xi32>
  %a = tensor.cast %t : tensor<?xi32> to tensor<4xi32>
  %first = tensor.extract %a[%i] : tensor<4xi32>
  %b = tensor.cast %t : tensor<?xi32> to tensor<4xi32> // warning: duplicate-cast
  %u = tensor.insert %x into %b[%i] : tensor<4xi32>
  %v = tensor.insert %x into %t[%i] : tensor<?xi32>
  %second = tensor.extract %v[%i] : tensor<?xi32>
  %sum = arith.addi %first, %second : i32
  return %sum, %u : i32, tensor<4xi32>
}

// The round trip is all that keeps the write out of the argument.
func.func @protected(%t: tensor<4xi32>, %i: index, %x: i32) -> tensor<4xi32> {
  %m = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  %same = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32> // warning: redundant-cast
  %u = tensor.insert %x into %same[%i] : tensor<4xi32>
  return %u : tensor<4xi32>
}

// With a stride of 0, the elements of the slice are one.
func.func @zero_stride(%in: tensor<4xf32>, %out: tensor<8xf32>, %stride: index) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %a = linalg.exp ins(%in : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.add ins(%a, %in : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %b into %out[0] [4] [%stride] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}

// The assertion may be what keeps the slice within its buffer.
func.func @asserted(%in: memref<4xf32>, %out: memref<8xf32>, %at: index, %fits: i1) {
  %slice = memref.subview %out[%at] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %one = arith.constant 1.0 : f32
  %tmp = memref.alloc() : memref<4xf32>
  linalg.map outs(%tmp : memref<4xf32>) (%old: f32) {
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %x = arith.sitofp %n : i32 to f32
    linalg.yield %x : f32
  }
  cf.assert %fits, "the slice fits"
  memref.copy %tmp, %slice : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>> // hint: copy-into-destination
  memref.dealloc %tmp : memref<4xf32>
  return
}

// One-Shot takes two results of a call to be distinct, so a write to one would show in the other.
func.func @returned_twice(%t: tensor<4xi16>) -> (tensor<4xi32>, tensor<4xi32>) {
  %a = arith.extsi %t : tensor<4xi16> to tensor<4xi32>
  %b = arith.extsi %t : tensor<4xi16> to tensor<4xi32> // warning: duplicate-cast
  return %a, %b : tensor<4xi32>, tensor<4xi32>
}
