// The memory faults in a trace.
#pragma once

#include "Buffers/Summary.h"

#include "mlir/IR/SymbolTable.h"

namespace bufferlens {

struct MemoryFault {
  enum Kind : uint8_t {
    UseAfterFree,
    DoubleFree,
    InvalidFree,
    FreeOfPart,
    MismatchedFree,
    WriteToReadOnly,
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
std::vector<MemoryFault> findFaults(Trace &trace, GetSummary getSummary,
                                    SymbolTableCollection &symbols);

/// The dialect whose dealloc a free is or ends in; empty if that is not known.
StringRef getDeallocator(const Event &free, GetSummary getSummary);

/// Adds how arguments are freed, and which results are read-only.
void summarizeObligations(const Trace &trace, GetSummary getSummary,
                          SymbolTableCollection &symbols, Summary &summary);

} // namespace bufferlens
