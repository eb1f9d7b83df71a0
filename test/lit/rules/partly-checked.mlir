// RUN: %check-rules %s

func.func @two_entries(%p: i1, %q: i1, %m: memref<f32>) { // information: partly-checked
  memref.dealloc %m : memref<f32>
  memref.dealloc %m : memref<f32> // error: double-free
  cf.cond_br %p, ^left, ^right
^left:
  cf.br ^right
^right:
  cf.cond_br %q, ^left, ^exit
^exit:
  return
}

func.func @no_buffers(%p: i1, %q: i1) {
  cf.cond_br %p, ^left, ^right
^left:
  cf.br ^right
^right:
  cf.cond_br %q, ^left, ^exit
^exit:
  return
}

func.func @one_entry(%q: i1, %m: memref<f32>) {
  cf.br ^loop
^loop:
  cf.cond_br %q, ^loop, ^exit
^exit:
  memref.dealloc %m : memref<f32>
  return
}
