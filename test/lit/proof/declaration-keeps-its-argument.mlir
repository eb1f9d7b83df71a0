// RUN: %check-rules %s --ignore=copy-into-destination,dead-write > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// No safe fix. '@bind' may keep the buffer for '@run' to read.
memref.global "private" constant @a : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" constant @b : memref<4xi32> = dense<[5, 6, 7, 8]>
func.func private @bind(memref<4xi32>)
func.func private @run()
func.func @main() {
  %a = memref.get_global @a : memref<4xi32>
  %b = memref.get_global @b : memref<4xi32>
  %input = memref.alloc() : memref<4xi32>
  call @bind(%input) : (memref<4xi32>) -> ()
  memref.copy %a, %input : memref<4xi32> to memref<4xi32> // warning: redundant-copy
  call @run() : () -> ()
  memref.copy %b, %input : memref<4xi32> to memref<4xi32>
  call @run() : () -> ()
  memref.dealloc %input : memref<4xi32>
  return
}
