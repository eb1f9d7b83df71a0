// Ops get their bufferization from C++, so TableGen's silence is no error.
// RUN: %check-rules %s
// RUN: not mlir-opt --one-shot-bufferize %s

func.func @packs(%t: tensor<8xf32>) -> !depot.crate<1> {
  %crate = depot.pack(%t) : tensor<8xf32> -> <1>
  return %crate : !depot.crate<1>
}
