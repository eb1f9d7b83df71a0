// %size is %n, so exactly one of the two branches runs.
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %a = memref.alloc(%n) : memref<?xi32>
  %size = memref.dim %a, %c0 : memref<?xi32>
  %empty = arith.cmpi eq, %n, %c0 : index
  scf.if %empty { memref.dealloc %a : memref<?xi32> }
  %some = arith.cmpi ne, %size, %c0 : index
  scf.if %some {
    memref.store %k7, %a[%c0] : memref<?xi32>
    %x = memref.load %a[%c0] : memref<?xi32>
    vector.print %x : i32
    memref.dealloc %a : memref<?xi32>
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  func.call @f(%c0) : (index) -> ()
  func.call @f(%c3) : (index) -> ()
  return
}
