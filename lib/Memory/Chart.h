// Lays what the buffer model knows of a function along the function's ops.
#pragma once

#include "Buffers/BufferModel.h"
#include "Memory/FunctionMemory.h"
#include "Parse/SourceMap.h"

namespace bufferlens {

/// Leads from the IR that was modelled to the user's text.
struct ChartLabels {
  /// For the IR that `map` is of.
  static ChartLabels asWritten(const SourceMap &map);

  std::function<size_t(Operation *)> locateOp;
  std::function<size_t(Value)> locateValue;
  std::function<std::string(Value)> getName;
  /// Whether an op that frees is one that only a pass would add.
  std::function<bool(Operation *)> isAddedFree;
};

/// Leaves the function's own name and place to the caller. Given a `focus`, it
/// has only the buffers which that value may stand for, and no live bytes.
FunctionMemory chartMemory(FunctionModel &model, const ChartLabels &labels,
                           Deallocation deallocation, Value focus = nullptr);

} // namespace bufferlens
