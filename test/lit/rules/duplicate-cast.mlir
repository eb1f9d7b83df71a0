// RUN: %check-rules %s | FileCheck %s

func.func private @sink(memref<?xf32>)

// CHECK-LABEL: @dominated
// CHECK: %first = memref.cast
// CHECK-NOT: memref.cast
// CHECK-COUNT-3: call @sink(%first)
func.func @dominated(%m: memref<4xf32>, %p: i1) {
  %first = memref.cast %m : memref<4xf32> to memref<?xf32>
  %second = memref.cast %m : memref<4xf32> to memref<?xf32> // warning: duplicate-cast
  call @sink(%second) : (memref<?xf32>) -> ()
  scf.if %p {
    %inner = memref.cast %m : memref<4xf32> to memref<?xf32> // warning: duplicate-cast
    func.call @sink(%inner) : (memref<?xf32>) -> ()
  }
  cf.br ^later
^later:
  %late = "memref.cast"(%m) // warning: duplicate-cast
      : (memref<4xf32>) -> memref<?xf32> loc("model.py":3:9)
  call @sink(%late) : (memref<?xf32>) -> ()
  return
}

// The dominating block comes last in the text.
// CHECK-LABEL: @block_order
// CHECK: return %early
func.func @block_order(%t: tensor<4xf32>) -> tensor<?xf32> {
  cf.br ^first
^second:
  %late = tensor.cast %t : tensor<4xf32> to tensor<?xf32> // warning: duplicate-cast
  return %late : tensor<?xf32>
^first:
  %early = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  cf.br ^second
}

// CHECK-LABEL: @siblings
// CHECK-COUNT-4: memref.cast
func.func @siblings(%m: memref<4xf32>, %p: i1) {
  scf.if %p {
    %x = memref.cast %m : memref<4xf32> to memref<?xf32>
    func.call @sink(%x) : (memref<?xf32>) -> ()
  } else {
    %x = memref.cast %m : memref<4xf32> to memref<?xf32>
    func.call @sink(%x) : (memref<?xf32>) -> ()
  }
  cf.cond_br %p, ^side, ^join
^side:
  %y = memref.cast %m : memref<4xf32> to memref<?xf32>
  call @sink(%y) : (memref<?xf32>) -> ()
  cf.br ^join
^join:
  %z = memref.cast %m : memref<4xf32> to memref<?xf32>
  call @sink(%z) : (memref<?xf32>) -> ()
  return
}

// %c1 is a prefix of %c10, and also stands in a string.
// CHECK-LABEL: @names
// CHECK: call @sink(%c0) {note = "é 😀 %c1"}
// CHECK-NEXT: call @sink(%c10)
func.func @names(%m: memref<4xf32>, %c10: memref<?xf32>) {
  %c0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %c1 = memref.cast %m : memref<4xf32> to memref<?xf32> // warning: duplicate-cast
  call @sink(%c1) {note = "é 😀 %c1"} : (memref<?xf32>) -> ()
  call @sink(%c10) : (memref<?xf32>) -> ()
  return
}

// CHECK-LABEL: @other_casts
// CHECK: return %a, %a, %narrow, %flat, %flat
func.func @other_casts(%i: index, %v: vector<2x2xf32>) -> (i64, i64, i32, vector<4xf32>, vector<4xf32>) {
  %a = arith.index_cast %i : index to i64
  %b = arith.index_cast %i : index to i64 // hint: duplicate-cast
  %narrow = arith.index_cast %i : index to i32
  %flat = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32>
  %same = vector.shape_cast %v : vector<2x2xf32> to vector<4xf32> // hint: duplicate-cast
  return %a, %b, %narrow, %flat, %same : i64, i64, i32, vector<4xf32>, vector<4xf32>
}

func.func @only_alike(%m: memref<4xf32>, %x: f64) {
  %a = memref.cast %m {bank = 0} : memref<4xf32> to memref<?xf32>
  %b = memref.cast %m {bank = 1} : memref<4xf32> to memref<?xf32>
  %up = arith.truncf %x upward : f64 to f32
  %down = arith.truncf %x downward : f64 to f32
  %e1 = tensor.empty() : tensor<4xf32>
  %e2 = tensor.empty() : tensor<4xf32>
  %was = builtin.unrealized_conversion_cast %m : memref<4xf32> to tensor<4xf32>
  call @sink(%a) : (memref<?xf32>) -> ()
  %is = builtin.unrealized_conversion_cast %m : memref<4xf32> to tensor<4xf32>
  return
}

// CHECK-LABEL: @unknown_region
// CHECK: call @sink(%inside)
func.func @unknown_region(%m: memref<4xf32>) {
  %outside = memref.cast %m : memref<4xf32> to memref<?xf32>
  "acme.on_device"() ({ // information: unknown-dialect
    %inside = memref.cast %m : memref<4xf32> to memref<?xf32>
    %again = memref.cast %m : memref<4xf32> to memref<?xf32> // warning: duplicate-cast
    func.call @sink(%again) : (memref<?xf32>) -> ()
  }) : () -> ()
  return
}
