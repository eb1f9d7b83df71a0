// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

func.func @count(%n: index, %out: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %seed = arith.constant dense<[4, 5]> : tensor<2xi32>
  scf.for %i = %c0 to %n step %c1 {
    %m = bufferization.to_buffer %seed read_only : tensor<2xi32> to memref<2xi32>
    %x = memref.load %m[%c0] : memref<2xi32>
    %y = arith.addi %x, %one : i32
    memref.store %y, %m[%c0] : memref<2xi32> // error: write-to-read-only
    memref.store %y, %out[%i] : memref<?xi32>
  }
  return
}

memref.global "private" constant @table : memref<4xf32> = dense<1.0>
memref.global "private" @state : memref<4xf32> = dense<1.0>
// CHECK-LABEL: @globals
func.func @globals() {
  %table = memref.get_global @table : memref<4xf32>
  %state = memref.get_global @state : memref<4xf32>
  memref.copy %table, %state : memref<4xf32> to memref<4xf32>
  memref.copy %state, %table : memref<4xf32> to memref<4xf32> // error: write-to-read-only
  return
}
