// The callee writes the constant only if a bit of its flags is set.
memref.global "private" constant @g : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @op(%m: memref<4xi32>, %flags: i32) {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %bit = arith.andi %flags, %k1 : i32
  %p = arith.cmpi ne, %bit, %k0 : i32
  cf.cond_br %p, ^write, ^done
^write:
  memref.store %k7, %m[%c0] : memref<4xi32>
  cf.br ^done
^done:
  func.call @show(%m) : (memref<4xi32>) -> ()
  return
}
func.func @main() {
  %k0 = arith.constant 0 : i32
  %g = memref.get_global @g : memref<4xi32>
  func.call @op(%g, %k0) : (memref<4xi32>, i32) -> ()
  return
}
func.func @show(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
