// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

!row = memref<8xf32>
!tail = memref<4xf32, strided<[1], offset: 4>>
func.func private @use(!row)

// CHECK-LABEL: @tail
// CHECK: memref.dealloc %m :
func.func @tail() {
  %m = memref.alloc() : !row
  call @use(%m) : (!row) -> ()
  %tail = memref.subview %m[4] [4] [1] : !row to !tail
  memref.dealloc %tail : !tail // warning: dealloc-of-view
  return
}

// CHECK-LABEL: @bytes
// CHECK: memref.dealloc %pool : memref<64xi8>
func.func @bytes(%pool: memref<64xi8>, %at: index) {
  %m = memref.view %pool[%at][] : memref<64xi8> to !row
  memref.dealloc %m : !row // warning: dealloc-of-view
  return
}

func.func @reshaped(%m: !row) {
  %grid = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : !row into memref<2x4xf32>
  memref.dealloc %grid : memref<2x4xf32>
  return
}

func.func @base_of_a_part(%m: !row) {
  %tail = memref.subview %m[4] [4] [1] : !row to !tail
  %base, %offset, %size, %stride = memref.extract_strided_metadata %tail : !tail -> memref<f32>, index, index, index
  memref.dealloc %base : memref<f32>
  return
}

func.func @may_be_all_of_it(%m: memref<?xf32>, %n: index) {
  %front = memref.subview %m[0] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  memref.dealloc %front : memref<?xf32, strided<[1]>>
  return
}
