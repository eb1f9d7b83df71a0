// A subview with an identity type need not be packed.
func.func @f(%a: memref<?x?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %s = memref.subview %a[0, 0] [%n, %n] [1, 1] : memref<?x?xi32> to memref<?x?xi32>
  %t = memref.alloc(%n, %n) : memref<?x?xi32>
  memref.copy %s, %t : memref<?x?xi32> to memref<?x?xi32>
  %v = memref.load %t[%c1, %c0] : memref<?x?xi32>
  vector.print %v : i32
  memref.dealloc %t : memref<?x?xi32>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc(%c4, %c4) : memref<?x?xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<?x?xi32>)
  memref.store %k7, %a[%c1, %c0] : memref<?x?xi32>
  call @f(%a, %c2) : (memref<?x?xi32>, index) -> ()
  memref.dealloc %a : memref<?x?xi32>
  return
}
