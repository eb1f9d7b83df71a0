// The memory of the functions in a unit.
#pragma once

#include "Memory/FunctionMemory.h"
#include "Parse/ParsedUnit.h"

namespace bufferlens {

/// Offsets are in the text of the unit's source. With `bufferize`,
/// which may be slow, a function with tensors is shown as One-Shot leaves it.
std::vector<FunctionMemory> getUnitMemory(const ParsedUnit &unit,
                                          const CheckOptions &options,
                                          bool bufferize);

/// None unless the value is a buffer or a tensor.
std::optional<ValueMemory> getValueMemory(const ParsedUnit &unit,
                                          const CheckOptions &options,
                                          Value value);

} // namespace bufferlens
