// Fixes touch only what they must, however the text is laid out.
// RUN: %check-rules %s | FileCheck %s --strict-whitespace

func.func private @use(memref<2xi8>)
func.func private @make() -> (i1, memref<2xi8>)

// CHECK-LABEL: @one_line
// CHECK-SAME: { call @use(%m) : (memref<2xi8>) -> () return }
func.func @one_line(%m: memref<2xi8>) { %a = memref.cast %m : memref<2xi8> to memref<2xi8> call @use(%a) : (memref<2xi8>) -> () return } // warning: redundant-cast

// CHECK-LABEL: @group_and_location
// CHECK-NEXT: %r:2 = call @make()
// CHECK-NEXT: {{^}}  "func.call"( %r#1 ) <{callee = @use}>
func.func @group_and_location() -> memref<2xi8> {
  %r:2 = call @make() : () -> (i1, memref<2xi8>)
  %a = "memref.cast"(%r#1) // warning: redundant-cast
      // Between the lines.
      : (memref<2xi8>) -> memref<2xi8> loc("model.py":1:1)
  "func.call"( %a ) <{callee = @use}> : (memref<2xi8>) -> ()
  return %r#1 : memref<2xi8>
}

// Written as is, `%m` would mean the region's own value.
// CHECK-LABEL: @captured
// CHECK: func.call @use(%[[OUTER:m_[0-9]+]])
// CHECK: %[[OUTER]] = memref.get_global
memref.global @g : memref<2xi8>
func.func @captured() {
  cf.br ^first
^second:
  scf.execute_region {
    %m = arith.constant 0 : i32
    func.call @use(%a) : (memref<2xi8>) -> ()
    scf.yield
  }
  return
^first:
  %m = memref.get_global @g : memref<2xi8>
  %a = memref.cast %m : memref<2xi8> to memref<2xi8> // warning: redundant-cast
  cf.br ^second
}
