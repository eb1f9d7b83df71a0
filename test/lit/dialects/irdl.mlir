// DEFINE: %{arena} = %S/Inputs/arena.irdl.mlir
// RUN: %check-rules %s --irdl-file=%{arena}
// RUN: bufferlens preview --irdl-file=%{arena} --function=faulty --steps %s | FileCheck %s
// CHECK: allocations 2, copies 0, clones 0, deallocs 2

// RUN: sed 's/"free"/"drop"/' %{arena} > %t.irdl
// RUN: not bufferlens check --irdl-file=%t.irdl %s 2>&1 | FileCheck %s --check-prefix=EFFECT
// EFFECT: .irdl:6: the effect on 'buffer' must be "allocate", "free", "read" or "write"
// RUN: sed 's/operands(from:/operands(from: variadic/' %{arena} > %t.irdl
// RUN: not bufferlens check --irdl-file=%t.irdl %s 2>&1 | FileCheck %s --check-prefix=VARIADIC
// VARIADIC: .irdl:10: 'from' is no operand or result with a fixed position
// RUN: sed 's/@arena/@memref/' %{arena} > %t.irdl
// RUN: not bufferlens check --irdl-file=%t.irdl %s 2>&1 | FileCheck %s --check-prefix=TAKEN
// TAKEN: .irdl:1: there already is a dialect 'memref'
// RUN: echo > %t.irdl
// RUN: not bufferlens check --irdl-file=%t.irdl %s 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: .irdl: the file holds no 'irdl.dialect'

func.func @faulty(%out: memref<4xf32>) {
  %b = "arena.take"() : () -> memref<4xf32>
  %lost = "arena.take"() : () -> memref<4xf32> // warning: leak
  "arena.add"(%lost, %out) : (memref<4xf32>, memref<4xf32>) -> ()
  "arena.give"(%b) : (memref<4xf32>) -> ()
  "arena.add"(%b, %out) : (memref<4xf32>, memref<4xf32>) -> () // error: use-after-free
  "arena.give"(%b) : (memref<4xf32>) -> () // error: double-free
  return
}

// An op with no stated effects may do anything, so this is no leak.
func.func @kept() {
  %b = "arena.take"() : () -> memref<4xf32>
  "arena.keep"(%b) : (memref<4xf32>) -> ()
  return
}

func.func @invalid(%x: i32) {
  "arena.give"(%x) : (i32) -> () // error: verifier
  return
}

// IRDL gives an op no custom syntax, so such an op is unknown, and no error.
func.func @custom_syntax(%x: f32) {
  %b = arena.take : memref<4xf32>
  %given = memref.alloc() : memref<4xf32>
  arena.add %given into %b : memref<4xf32>
  %freed = memref.alloc() : memref<f32>
  memref.dealloc %freed : memref<f32>
  memref.store %x, %freed[] : memref<f32> // error: use-after-free
  return
}

func.func private @custom_type(!arena.block<4 x f32>)

func.func @misspelt() {
  %b = arena.tak : memref<4xf32> // error: syntax
  return
}
