// The producer frees %big before its first write, so %d above the producer raises the peak.
func.func @f(%p: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %big = memref.alloc() : memref<64xi32>
  memref.store %k1, %big[%c0] : memref<64xi32>
  %t = memref.alloc() : memref<4xi32>
  scf.execute_region {
    %x = memref.load %big[%c0] : memref<64xi32>
    memref.dealloc %big : memref<64xi32>
    memref.store %k1, %t[%c0] : memref<4xi32>
    memref.store %x, %t[%c1] : memref<4xi32>
    scf.yield
  }
  %d = memref.alloc() : memref<64xi32>
  %s = memref.subview %d[0] [4] [1] : memref<64xi32> to memref<4xi32, strided<[1]>>
  memref.copy %t, %s : memref<4xi32> to memref<4xi32, strided<[1]>>
  memref.dealloc %t : memref<4xi32>
  %y = memref.load %d[%c1] : memref<64xi32>
  vector.print %y : i32
  memref.dealloc %d : memref<64xi32>
  return
}
func.func @main() {
  %true = arith.constant true
  call @f(%true) : (i1) -> ()
  return
}
