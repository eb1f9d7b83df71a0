// RUN: %check-rules %s > %t.mlir
// RUN: grep -v '^ *//' %s | diff - %t.mlir
// The temporary is needed for its alignment, on which the vector load relies.
func.func @f(%in: memref<16xi32>) {
  %tmp = memref.alloc() {alignment = 64} : memref<16xi32>
  memref.copy %in, %tmp : memref<16xi32> to memref<16xi32>
  %vec = vector.type_cast %tmp : memref<16xi32> to memref<vector<16xi32>>
  %v = memref.load %vec[] : memref<vector<16xi32>>
  %s = vector.reduction <add>, %v : vector<16xi32> into i32
  vector.print %s : i32
  memref.dealloc %tmp : memref<16xi32>
  return
}
func.func @main() {
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %packet = memref.alloc() {alignment = 64} : memref<128xi8>
  %in = memref.view %packet[%c4][] : memref<128xi8> to memref<16xi32>
  linalg.fill ins(%one : i32) outs(%in : memref<16xi32>)
  call @f(%in) : (memref<16xi32>) -> ()
  memref.dealloc %packet : memref<128xi8>
  return
}
