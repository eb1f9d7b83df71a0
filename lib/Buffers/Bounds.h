// Accesses and views that surely leave their buffer or tensor.
//
// An index is tried in the first and last iteration of each loop that it
// depends on, and in a few more if a remainder or a guard hides its extremes.
// It is out of bounds if it is negative, or passes the size by a constant. So
// no fault rests on the value of an input.
#pragma once

#include "Buffers/Reachability.h"

namespace bufferlens {

struct OutOfBounds {
  enum Unit : uint8_t { Index, Element, Byte };

  Operation *op;
  Value base;
  /// Elements and bytes are counted through the whole buffer.
  Unit unit = Index;
  unsigned dimension = 0;
  /// The furthest that it reaches, and where the valid ones end.
  Number index;
  Number size;
  /// The values of the counters that the index depends on.
  SmallVector<std::pair<Counter, Number>, 0> iteration;
  /// As in `Reach`.
  Operation *condition = nullptr;
};

/// At most one for each op. Also marks their buffers as faulty.
std::vector<OutOfBounds> findOutOfBounds(Trace &trace);

} // namespace bufferlens
