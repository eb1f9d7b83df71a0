// How much memory a function holds at each op, on the worst path to that op.
#pragma once

#include "Buffers/Trace.h"
#include "Memory/FunctionMemory.h"

namespace bufferlens {

struct LiveBytes {
  struct AtOp {
    MemoryAmount during;
    MemoryAmount after;
  };
  /// For the ops that have events.
  DenseMap<Operation *, AtOp> byOp;
  /// There were too many paths to tell apart, so the numbers are upper bounds.
  bool isRough = false;
};

LiveBytes countLiveBytes(Trace &trace);

/// The op at whose end a stack allocation goes away.
Operation *getStackScope(Value allocation);

} // namespace bufferlens
