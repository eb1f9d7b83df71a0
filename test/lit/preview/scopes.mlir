// RUN: not bufferlens preview %s 2> %t.errors | FileCheck %s --check-prefix=FILE
// RUN: FileCheck %s --check-prefix=ERROR < %t.errors
// RUN: bufferlens preview --split=2 %s | FileCheck %s --check-prefix=SPLIT --implicit-check-not=func.func
// RUN: bufferlens preview --split=2 --function=caller --pipeline=inline %s | FileCheck %s --check-prefix=INLINED --implicit-check-not=func.func
// RUN: bufferlens preview --function=@callee --pipeline=sccp %s | FileCheck %s --check-prefix=CALLEE
// RUN: bufferlens preview --function=sound %s | FileCheck %s --check-prefix=SOUND --implicit-check-not=func.func
// RUN: bufferlens preview --function=sound --pipeline=canonicalize,cse %s | FileCheck %s --check-prefix=SOUND
// RUN: not bufferlens preview --split=4 %s 2>&1 | FileCheck %s --check-prefix=NO-SPLIT
// RUN: not bufferlens preview --split=1 --function=callee %s 2>&1 | FileCheck %s --check-prefix=NO-FUNCTION

// NO-SPLIT: --split takes a number from 1 to 3
// NO-FUNCTION: there is no function '@callee' with a body

// FILE: func.func @first
// FILE: {{^// -+$}}
// FILE: func.func private @callee
func.func @first() {
  return
}

// -----

// A pass sees the callers of the function that is shown.
// SPLIT: func.func private @callee
// CALLEE: arith.constant 9 : i32
func.func private @callee(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  return %square : i32
}

// SPLIT: func.func @caller
// INLINED: {{^}}func.func @caller
// INLINED-NEXT: arith.constant 9 : i32
func.func @caller() -> i32 {
  %three = arith.constant 3 : i32
  %y = call @callee(%three) : (i32) -> i32
  return %y : i32
}

// -----

!word = i32

func.func @foreign() {
  // ERROR: scopes.mlir:[[@LINE+1]]: error: passes cannot run on the custom syntax of the unknown dialect 'acme'
  acme.launch on "device"
  return
}

// A function that cannot be read does not stop the preview of another.
// SOUND: func.func @sound(%x: i32)
// SOUND-NEXT: return %x
func.func @sound(%x: !word) -> !word {
  %y = arith.andi %x, %x : !word
  return %y : !word
}
