// RUN: bufferlens memory %s | FileCheck %s

!kib = memref<256xf32>
func.func private @use(!kib)

// CHECK-LABEL: @in_turn: 2 allocations · 0 copies · peak 1 KiB
// CHECK-NEXT: live at the peak
// CHECK-NEXT: %a 1 KiB heap line [[#@LINE+2]], last used on line [[#@LINE+3]], freed on line [[#@LINE+4]]
func.func @in_turn() {
  %a = memref.alloc() : !kib
  call @use(%a) : (!kib) -> ()
  memref.dealloc %a : !kib
  %b = memref.alloc() : !kib
  memref.dealloc %b : !kib
  return
}

// CHECK-LABEL: @at_once: 2 allocations · 2 copies · peak 2 KiB
// CHECK-NEXT: live at the peak
// CHECK-NEXT: %a {{.*}} freed
// CHECK-NEXT: %b {{.*}} returned
// CHECK-NEXT: not allocated here:
// CHECK-NEXT: %in 1 KiB argument
func.func @at_once(%in: !kib) -> !kib {
  %a = memref.alloc() : !kib
  memref.copy %in, %a : !kib to !kib
  %b = bufferization.clone %a : !kib to !kib
  memref.dealloc %a : !kib
  return %b : !kib
}

// CHECK-LABEL: @either: 2 allocations · 0 copies · peak 1 KiB
func.func @either(%p: i1) {
  %r = scf.if %p -> !kib {
    %a = memref.alloc() : !kib
    scf.yield %a : !kib
  } else {
    %b = memref.alloc() : !kib
    scf.yield %b : !kib
  }
  call @use(%r) : (!kib) -> ()
  memref.dealloc %r : !kib
  return
}

// CHECK-LABEL: @blocks: 3 allocations · 0 copies · peak 1 KiB
func.func @blocks(%p: i1) {
  cf.cond_br %p, ^left, ^right
^left:
  %a = memref.alloc() : !kib
  cf.br ^join(%a : !kib)
^right:
  %b = memref.alloc() : !kib
  cf.br ^join(%b : !kib)
^join(%r: !kib):
  memref.dealloc %r : !kib
  %c = memref.alloc() : !kib
  memref.dealloc %c : !kib
  return
}

// The old buffer and the new one overlap in each iteration.
// CHECK-LABEL: @carried: 2 allocations · 1 copy · peak 2 KiB on
// CHECK-NEXT: live at the peak
// CHECK-NEXT: %first 1 KiB
// CHECK-NEXT: %new 1 KiB
func.func @carried(%n: index, %c1: index) -> !kib {
  %first = memref.alloc() : !kib
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%old = %first) -> !kib {
    %new = bufferization.clone %old : !kib to !kib
    memref.dealloc %old : !kib
    scf.yield %new : !kib
  }
  return %r : !kib
}

// CHECK-LABEL: @piles_up: 1 allocation · 0 copies · peak 1 KiB + dynamic
// CHECK-NEXT: live at the peak
// CHECK-NEXT: not freed, piles up in a loop
func.func @piles_up(%n: index, %c1: index) {
  scf.for %i = %c1 to %n step %c1 {
    %a = memref.alloc() : !kib
  }
  return
}

// CHECK-LABEL: @freed_on_some_paths: {{.*}} peak 1 KiB + dynamic
func.func @freed_on_some_paths(%n: index, %c1: index, %p: i1) {
  scf.for %i = %c1 to %n step %c1 {
    %a = memref.alloc() : !kib
    scf.if %p {
      memref.dealloc %a : !kib
    }
  }
  return
}

// CHECK-LABEL: @carried_and_lost: {{.*}} peak 2 KiB + dynamic
func.func @carried_and_lost(%n: index, %c1: index) -> !kib {
  %first = memref.alloc() : !kib
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%old = %first) -> !kib {
    %new = bufferization.clone %old : !kib to !kib
    scf.yield %new : !kib
  }
  return %r : !kib
}

// Only the last buffer leaks.
// CHECK-LABEL: @last_is_lost: {{.*}} peak 2 KiB on
func.func @last_is_lost(%n: index, %c1: index) {
  %first = memref.alloc() : !kib
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%old = %first) -> !kib {
    %new = bufferization.clone %old : !kib to !kib
    memref.dealloc %old : !kib
    scf.yield %new : !kib
  }
  return
}

// CHECK-LABEL: @freed_next_time: {{.*}} peak 1 KiB on
// CHECK: %new {{.*}} freed by a later iteration on line [[#@LINE+4]]
func.func @freed_next_time(%n: index, %c1: index, %slot: memref<!kib>) {
  %first = memref.alloc() : !kib
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%old = %first) -> !kib {
    memref.dealloc %old : !kib
    %new = memref.alloc() : !kib
    scf.yield %new : !kib
  }
  memref.store %r, %slot[] : memref<!kib>
  return
}

// CHECK-LABEL: @stack_grows: {{.*}} peak 1 KiB + dynamic
func.func @stack_grows(%n: index, %c1: index) {
  scf.for %i = %c1 to %n step %c1 {
    %a = memref.alloca() : !kib
  }
  return
}

// CHECK-LABEL: @stack_is_given_back: {{.*}} peak 1 KiB on
func.func @stack_is_given_back(%n: index, %c1: index) {
  scf.for %i = %c1 to %n step %c1 {
    memref.alloca_scope {
      %a = memref.alloca() : !kib
    }
  }
  return
}

// CHECK-LABEL: @dynamic: 1 allocation · 0 copies · peak dynamic
// CHECK-NEXT: live at the peak
// CHECK-NEXT: %rows ? × 32 B heap
func.func @dynamic(%n: index) -> memref<?x8xf32> {
  %rows = memref.alloc(%n) : memref<?x8xf32>
  return %rows : memref<?x8xf32>
}

// CHECK-LABEL: @dynamic_elsewhere: {{.*}} peak 1 KiB + dynamic
func.func @dynamic_elsewhere(%n: index) -> !kib {
  %row = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %row : memref<?xf32>
  %a = memref.alloc() : !kib
  return %a : !kib
}

// CHECK-LABEL: @scopes: 2 allocations · 0 copies · peak 1 KiB
// CHECK-NEXT: live at the peak
// CHECK-NEXT: %a 1 KiB stack
func.func @scopes() {
  memref.alloca_scope {
    %a = memref.alloca() : !kib
  }
  %b = memref.alloca() : !kib
  return
}

// CHECK-LABEL: @faulty:
// CHECK-NEXT: live at the peak
// CHECK-NEXT: %a {{.*}} freed on line [[#@LINE+7]]
// CHECK-NEXT: line [[#@LINE+7]]: use after free
// CHECK-NEXT: line [[#@LINE+7]]: double free
// CHECK-NEXT: %b {{.*}} never used, leaked
func.func @faulty(%i: index) {
  %a = memref.alloc() : !kib
  %b = memref.alloc() : !kib
  memref.dealloc %a : !kib
  %x = memref.load %a[%i] : !kib
  memref.dealloc %a : !kib
  return
}

// CHECK-NOT: @scalar
func.func @scalar(%x: i32) -> i32 {
  return %x : i32
}
