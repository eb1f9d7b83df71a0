// Lays what the buffer model knows of a function along the function's ops.
#pragma once

#include "Buffers/BufferModel.h"
#include "Memory/FunctionMemory.h"

namespace bufferlens {

/// Leads from the IR that was modelled to the user's text.
struct ChartLabels {
  std::function<size_t(Operation *)> locateOp;
  std::function<size_t(Value)> locateValue;
  std::function<std::string(Value)> getName;
};

/// Leaves the function's own name and place to the caller. Given a `focus`, it
/// has only the buffers which that value may stand for, and no live bytes.
FunctionMemory chartMemory(FunctionModel &model, const ChartLabels &labels,
                           Deallocation deallocation, Value focus = nullptr);

} // namespace bufferlens
