// The rules understand a project's ops through the effects in its TableGen files.
// RUN: %check-rules %s

func.func @sound(%in: memref<?xf32>, %n: index) -> f32 {
  %sorted = depot.borrow [%n] : memref<?xf32>
  depot.sort rising %in into %sorted : memref<?xf32>
  %least = depot.first %sorted : memref<?xf32>
  depot.give_back %sorted : memref<?xf32>
  return %least : f32
}

func.func @given_back_early(%in: memref<8xf32>) {
  %a = depot.borrow : memref<8xf32>
  depot.give_back %a : memref<8xf32>
  depot.sort rising %in into %a : memref<8xf32> // error: use-after-free
  "depot.give_back"(%a) : (memref<8xf32>) -> () // error: double-free
  return
}

func.func @leaks(%i: index) -> f32 {
  %a = depot.borrow : memref<8xf32> // warning: leak
  %b = depot.borrow : memref<8xf32>
  depot.sort falling %a into %b : memref<8xf32>
  %x = memref.load %b[%i] : memref<8xf32>
  depot.give_back %b : memref<8xf32>
  return %x : f32
}

func.func @keeps_what_follows_a_custom_directive(%i: index) {
  %a = depot.borrow : memref<8xf32>
  depot.give_back %a : memref<8xf32>
  depot.scrub [%i, 4] of %a : memref<8xf32> // error: use-after-free
  return
}

// Nothing tells which operand is freed.
func.func @parser_in_cpp(%a: memref<8xf32>, %b: memref<8xf32>) -> f32 {
  depot.swap %b for %a
  %x = depot.first %b : memref<8xf32>
  return %x : f32
}

func.func @effects_that_cannot_be_right(%i: index) -> f32 {
  %a = memref.alloc() : memref<8xf32>
  depot.blur %a : memref<8xf32>
  %x = memref.load %a[%i] : memref<8xf32>
  memref.dealloc %a : memref<8xf32>
  return %x : f32
}

func.func @fixes_are_unsafe(%in: memref<8xf32>) {
  %unread = depot.borrow : memref<8xf32> // warning: unused-alloc
  depot.sort rising %in into %unread : memref<8xf32>
  depot.give_back %unread : memref<8xf32>
  return
}
