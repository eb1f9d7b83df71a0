// RUN: %check-rules %s > %t.mlir
// The second call does not read '%bias'.
func.func private @add_bias(%x: i32, %bias: memref<4xi32>, %has: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %r = scf.if %has -> i32 {
    %b = memref.load %bias[%c0] : memref<4xi32>
    %s = arith.addi %x, %b : i32
    scf.yield %s : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}
func.func @main() {
  %one = arith.constant 1 : i32
  %true = arith.constant true
  %false = arith.constant false
  %bias = memref.alloc() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%bias : memref<4xi32>)
  %a = call @add_bias(%one, %bias, %true) : (i32, memref<4xi32>, i1) -> i32
  memref.dealloc %bias : memref<4xi32>
  %b = call @add_bias(%a, %bias, %false) : (i32, memref<4xi32>, i1) -> i32
  vector.print %b : i32
  return
}
