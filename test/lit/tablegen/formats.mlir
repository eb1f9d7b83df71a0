// A project's ops are read by their `assemblyFormat`.
// RUN: %check-rules %s

#shifted = affine_map<(i) -> (i + 1)>
!row = memref<8xf32, #shifted>

func.func @fits(%a: !row, %b: !row, %k: i32, %i: index) -> f32 {
  depot.sort rising %a into %b stable limit %k {note = "x"} : memref<8xf32, #shifted> loc("here")
  depot.sort "falling" %a
      into %b
      : !row
  %x = depot.first %b : !row
  %small = depot.pack(%x, %k) weight -1.5e-3 : f32, i32 -> <2>
  %both:2 = depot.apply @rule(%small, %i) : (!depot.crate<2>, index) -> (f32, i1)
  depot.scrub any thing [%i] of %b : !row
  depot.swap whatever its parser takes
  depot.jump ^left, ^right
^left:
  return %x : f32
^right:
  return %both#0 : f32
}

func.func @does_not_fit(%a: memref<8xf32>, %b: memref<8xf32>, %k: i32) {
  depot.sort rising %a, %b : memref<8xf32> // error: syntax
  depot.sort upward %a into %b : memref<8xf32> // error: syntax
  depot.sort rising %a into %b stable stable : memref<8xf32> // error: syntax
  depot.give_back %a : // error: syntax
  depot.give_back %a : memref<8xf32>, i32 // error: syntax
  depot.give_back %a : memref<8xf3> // error: syntax
  %p = depot.pack(%k, %k) : i32 -> <2> // error: syntax
  %x, %y = depot.first %a : memref<8xf32> // error: syntax
  return
}

func.func @wrong_values(%a: memref<8xf32>, %b: memref<4xf32>, %i: index) -> i32 {
  depot.sort rising %a into %b : memref<8xf32> // error: syntax
  depot.sort rising %a into %a limit %i : memref<8xf32> // error: syntax
  depot.give_back %nothing : memref<8xf32> // error: syntax
  %x = depot.first %a : memref<8xf32> // error: syntax
  return %x : i32
}

func.func @misspelt(%a: memref<8xf32>, %k: i32) {
  depot.give_bakc %a : memref<8xf32> // error: syntax
  %sum = arith.addd %k, %k : i32 // error: syntax
  return
}

// It may be defined in C++ alone.
func.func @far_from_any_name(%a: memref<8xf32>) {
  depot.weigh %a // information: unknown-dialect
  return
}

func.func @misplaced_terminator() {
  depot.jump // error: verifier
  return
}

func.func @no_terminator(%a: memref<8xf32>) {
  depot.blur %a : memref<8xf32> // error: verifier
}

func.func @isolated(%k: i32) {
  depot.shift @night {
    %twice = arith.addi %k, %k : i32 // error: verifier
  }
  return
}
