// Works out why One-Shot's analysis kept an operand from its own buffer.
#pragma once

#include "Tensors/OneShot.h"

namespace bufferlens {

/// Everything here is in the source. All is null if no cause was found.
struct TensorConflict {
  /// A value that would share the buffer, and may not be written.
  Value readOnly;
  /// The write that would have gone to that buffer.
  OpOperand *write = nullptr;
  /// The value whose contents it would destroy.
  Value definition;
  /// The uses that need those contents afterwards, in source order.
  SmallVector<OpOperand *> reads;
  /// The first read comes after the write only in a later iteration.
  bool readsInNextIteration = false;
  /// The loop whose iterations would all write the buffer at once.
  Operation *parallelLoop = nullptr;
};

/// Takes an out-of-place operand of the run's copy. One-Shot's own annotations
/// name one read, which varies from run to run; this names them all.
TensorConflict explainConflict(OneShotRun &run, OpOperand &operand);

} // namespace bufferlens
