// RUN: %check-rules %s --unsafe-fixes | FileCheck %s

func.func @f(%src: memref<64xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %buf = memref.alloc() : memref<64xi32, 2>
  acme.transfer (%buf[] [] [], %src[] [] []) : (memref<64xi32, 2>, memref<64xi32>) // information: unknown-dialect
  memref.dealloc %buf : memref<64xi32, 2>
  %x = memref.load %buf[%c0] : memref<64xi32, 2> // error: use-after-free
  memref.dealloc %buf : memref<64xi32, 2> // error: double-free
  return %x : i32
}
// CHECK: acme.transfer
