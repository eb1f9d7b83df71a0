// Elements that two iterations of a parallel loop surely both write.
//
// The writes of a loop are computed for its first few iterations, and compared.
// Two that meet are no race if they store the same value, as when each
// iteration sets one flag, so the value must depend on the iteration or on what
// the element held.
#pragma once

#include "Buffers/Reachability.h"

namespace bufferlens {

struct Race {
  struct Write {
    Operation *op;
    /// The values of the loop's counters that tell the two iterations apart.
    SmallVector<std::pair<Counter, Number>, 0> iteration;
  };

  Operation *loop;
  /// The buffer, or the shared output, that the iterations have in common.
  Value base;
  Write first, second;
  /// What is written is computed from what the buffer held.
  bool isUpdate = false;
};

/// At most one for each second write.
std::vector<Race> findRaces(Trace &trace);

} // namespace bufferlens
