// Gets the memory of a unit's functions from the cache or a worker.
#pragma once

#include "Engine/DocumentCheck.h"
#include "Memory/FunctionMemory.h"

namespace bufferlens {

/// Offsets are in the document.
using MemoryOutcome = Outcome<std::vector<FunctionMemory>>;

/// The unit must be checked and readable, and `check` must outlive the handle.
/// It may call back at once. Where bufferizing kills the worker, the functions
/// are given as written, with a note. What fixes would save is known once the
/// unit is checked thoroughly.
[[nodiscard]] Handle startMemory(const DocumentCheck &check, unsigned unit,
                                 bool bufferize, Lane slowLane,
                                 std::function<void(MemoryOutcome)> done);

/// Whether the text of an op may have buffers, or tensors that become some.
bool mayHaveMemory(StringRef code);

/// The units with a function that may have buffers, or tensors that become
/// some.
SmallVector<unsigned> findUnitsWithMemory(const DocumentCheck &check);

} // namespace bufferlens
