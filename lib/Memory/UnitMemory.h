// The memory of the functions in a unit.
#pragma once

#include "Memory/FunctionMemory.h"
#include "Parse/ParsedUnit.h"

namespace bufferlens {

struct MemoryOptions {
  /// Shows a function with tensors as One-Shot leaves it, which may be slow.
  bool bufferize = false;
  /// The file's RUN lines bufferize it, and run no pass that adds frees.
  bool isNeverDeallocated = false;

  BUFFERLENS_FIELDS(MemoryOptions, bufferize, isNeverDeallocated)
};

/// Offsets are in the text of the unit's source.
std::vector<FunctionMemory> getUnitMemory(const ParsedUnit &unit,
                                          const CheckOptions &options,
                                          const MemoryOptions &wanted);

/// None unless the value is a buffer or a tensor.
std::optional<ValueMemory> getValueMemory(const ParsedUnit &unit,
                                          const CheckOptions &options,
                                          Value value);

} // namespace bufferlens
