// RUN: %check-rules %s > %t.mlir
// The loop never ends, and frees every buffer.
func.func private @use(memref<f64>)
func.func @serve() {
  %true = arith.constant true
  %last = scf.while : () -> memref<f64> {
    %m = memref.alloc() : memref<f64>
    func.call @use(%m) : (memref<f64>) -> ()
    scf.condition(%true) %m : memref<f64>
  } do {
  ^bb0(%b: memref<f64>):
    memref.dealloc %b : memref<f64>
    scf.yield
  }
  return
}
