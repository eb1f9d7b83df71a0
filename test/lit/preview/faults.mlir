// A memory error is blamed on the pass that made it.
// RUN: bufferlens preview --pipeline=cse,canonicalize,cse %s 2>&1 >/dev/null | FileCheck %s --implicit-check-not=warning
// RUN: bufferlens preview --pipeline=cse %s 2>&1 >/dev/null | count 0

func.func private @release(%m: memref<4xi32>) {
  memref.dealloc %m : memref<4xi32>
  return
}

// The canonicalizer drops this clone, though the callee frees its source.
func.func @source_freed_by_callee(%i: index, %v: i32) -> i32 {
  %a = memref.alloc() : memref<4xi32>
  memref.store %v, %a[%i] : memref<4xi32>
  %b = bufferization.clone %a : memref<4xi32> to memref<4xi32>
  call @release(%a) : (memref<4xi32>) -> ()
  // CHECK: faults.mlir:[[@LINE+1]]: warning: after 'canonicalize', {{.*}}'%a'{{.*}} [use-after-free]
  %x = memref.load %b[%i] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}

// No pass is to blame for this one.
func.func @wrong_already(%m: memref<4xi32>) {
  memref.dealloc %m : memref<4xi32>
  memref.dealloc %m : memref<4xi32>
  return
}
