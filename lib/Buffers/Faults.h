// The memory faults in a trace.
#pragma once

#include "Buffers/Trace.h"

namespace bufferlens {

struct MemoryFault {
  enum Kind : uint8_t {
    UseAfterFree,
    DoubleFree,
    InvalidFree,
    FreeOfPart,
    StackEscape,
    Leak
  };

  Kind kind;
  /// The use, free or return; for a leak, the allocation.
  EventId event;
  /// The earlier free, if there is one.
  std::optional<EventId> cause;
  /// The paths on which it happens.
  Cond when;
  /// It happens whenever the op runs.
  bool isCertain = false;
  /// How to get there, if it is not certain.
  Witness witness;
};

/// At most one fault of a kind for each op, or one leak for each result. Also
/// marks the buffers that are faulty.
std::vector<MemoryFault> findFaults(Trace &trace);

} // namespace bufferlens
