// The clones that can go, for the rules that report them and their deallocs.
#pragma once

#include "Buffers/Merge.h"
#include "Rules/Rule.h"

namespace bufferlens {

struct CloneMerge {
  const Trace *trace;
  /// A dealloc that could go with either of two clones is in the first's only.
  Merge merge;
  std::shared_ptr<Fix> fix;
};

/// For `RuleContext::getAnalysis`.
struct CloneMerges : std::deque<CloneMerge> {
  explicit CloneMerges(RuleContext &context);
};

} // namespace bufferlens
