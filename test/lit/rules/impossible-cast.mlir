// RUN: %check-rules %s
// RUN: not bufferlens check %s | FileCheck %s

// CHECK: cast of '%b' to 'memref<9xi64>' can never succeed: its size in dimension 0 is 6, not 9
// CHECK: note: it is a cast of '%m', which is a 'memref<6xi64>'
func.func @size(%m: memref<6xi64>) -> (memref<9xi64>, memref<?xi64>, memref<*xi64>) {
  %a = memref.cast %m : memref<6xi64> to memref<?xi64>
  %b = memref.cast %a : memref<?xi64> to memref<*xi64>
  %c = memref.cast %b : memref<*xi64> to memref<9xi64> // warning: impossible-cast
  return %c, %a, %b : memref<9xi64>, memref<?xi64>, memref<*xi64>
}

// CHECK: its rank is 1, not 2
func.func @rank(%t: tensor<?xf32>) -> tensor<?x?xf32> {
  %a = tensor.cast %t : tensor<?xf32> to tensor<*xf32>
  %b = tensor.cast %a : tensor<*xf32> to tensor<?x?xf32> // warning: impossible-cast
  return %b : tensor<?x?xf32>
}

// CHECK: its offset is 2, not 0
func.func @offset(%m: memref<4xf32, strided<[1], offset: 2>>) -> memref<4xf32> {
  %a = memref.cast %m : memref<4xf32, strided<[1], offset: 2>> to memref<4xf32, strided<[1], offset: ?>>
  %b = memref.cast %a : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32> // warning: impossible-cast
  return %b : memref<4xf32>
}

// CHECK: its stride in dimension 0 is 2, not 1
func.func @stride(%m: memref<4xf32, strided<[2]>>) -> memref<4xf32> {
  %a = memref.cast %m : memref<4xf32, strided<[2]>> to memref<4xf32, strided<[?]>>
  %b = memref.cast %a : memref<4xf32, strided<[?]>> to memref<4xf32> // warning: impossible-cast
  return %b : memref<4xf32>
}

func.func @stride_of_one_row(%m: memref<1x4xf32, strided<[8, 1]>>) -> memref<1x4xf32> {
  %a = memref.cast %m : memref<1x4xf32, strided<[8, 1]>> to memref<1x4xf32, strided<[?, 1]>>
  %b = memref.cast %a : memref<1x4xf32, strided<[?, 1]>> to memref<1x4xf32>
  return %b : memref<1x4xf32>
}

func.func @alternatives(%m: memref<?xf32>) -> (memref<4xf32>, memref<8xf32>) {
  %four = memref.cast %m : memref<?xf32> to memref<4xf32>
  %eight = memref.cast %m : memref<?xf32> to memref<8xf32>
  return %four, %eight : memref<4xf32>, memref<8xf32>
}
