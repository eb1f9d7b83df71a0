// Plans a function's memory as a whole.
//
// The savings depend on each other: a fill in place of a copy leaves a buffer
// unused, and frees that come early show which buffers can be reused. So the
// finders of Survey.h run in a fixed order on a draft of the function. Each
// takes near-linear time, and sees a new trace of what the last one left. The
// plan is the one fix that leads from the function to the finished draft.
#pragma once

#include "Buffers/BufferModel.h"
#include "Buffers/LiveBytes.h"
#include "Rules/Rule.h"

namespace bufferlens {

/// What a function takes. Ops are counted once, however often they run.
struct MemoryCost {
  Peak peak;
  size_t allocations = 0;
  size_t allocationsInLoops = 0;
  size_t copies = 0;
  size_t writes = 0;
};

struct MemoryPlan {
  Operation *function = nullptr;
  /// What the five rules find in the function as written.
  std::deque<Report> savings;
  /// Null if no safe fix makes `after` less than `before`, and both are then
  /// unset. The ops and values in `after.peak` are cleared.
  std::shared_ptr<Fix> fix;
  MemoryCost before;
  MemoryCost after;
};

/// For `RuleContext::getAnalysis`.
struct MemoryPlans : std::deque<MemoryPlan> {
  explicit MemoryPlans(RuleContext &context);
};

/// Such as "peak 16 MiB could be 4 MiB; 4 allocations could be 1".
std::string describeSavings(const MemoryCost &before, const MemoryCost &after);

void reportSavings(RuleContext &context, const Rule &rule);

/// The `check` of each of the five rules.
template <const Rule &rule>
void reportSavings(RuleContext &context) {
  reportSavings(context, rule);
}

} // namespace bufferlens
