// One look at a function, for the rules that plan its memory.
//
// Each such rule is a `Finder`. It runs on the function as written, where each
// fix must be right alone, and again on the draft of the function's plan (see
// MemoryPlan.h), where all its fixes are applied at once.
#pragma once

#include "Buffers/BufferModel.h"
#include "Buffers/Merge.h"
#include "Rewrite/Draft.h"
#include "Rules/BufferEdits.h"
#include "Rules/Rule.h"
#include "Rules/Waste/Headroom.h"

#include "mlir/IR/Dominance.h"

namespace bufferlens {

class Survey {
public:
  /// `function` is the one as written. With a `draft`, the model is of its
  /// copy.
  Survey(RuleContext &context, Operation *function, FunctionModel &model,
         const Draft *draft = nullptr)
      : trace(model.trace), ranges(model.trace), families(model.trace),
        function(function), context(context), model(model), draft(draft) {}

  /// Whether each fix that is taken will be applied, so later ones may build on
  /// it.
  bool isPlanning() const { return draft != nullptr; }
  std::string quote(Value value) const {
    return draft ? "" : context.quote(value);
  }

  /// Reports at `op`. Null if the fix is not taken: the report is silenced, or
  /// this is a plan and the fix is not safe.
  Report *offer(const Rule &rule, Operation *op, const Twine &message, Fix fix);
  void claim(Fix &fix, const LiveRange &range, Need need = Need::Changes) const;

  /// Whether a fault other than a leak is reported in the function as written.
  bool hasFaults() const;
  const LiveBytes &getLiveBytes();
  /// Under the function's present peak, or `allowedPeak` if that is higher.
  Headroom getHeadroom(uint64_t allowedPeak = 0, bool everywhere = false);
  /// The symbol that an op of the function refers to, or null.
  Operation *lookUpSymbol(SymbolRefAttr name) const;

  const Trace &trace;
  LiveRanges ranges;
  MergePlanner families;
  DominanceInfo dominance;
  Operation *function;
  /// The peak of the function as written.
  uint64_t originalPeak = 0;
  std::deque<Report> reports;

private:
  RuleContext &context;
  FunctionModel &model;
  const Draft *draft;
  std::optional<LiveBytes> live;
};

using Finder = void (*)(Survey &);

void findRefills(Survey &survey);
void findDeadWrites(Survey &survey);
void findEmptiedBuffers(Survey &survey);
void findLiveRangesToSplit(Survey &survey);
void findInPlaceUpdates(Survey &survey);
void findLateDeallocs(Survey &survey);
void findEarlyAllocations(Survey &survey);
void findWritesIntoSlices(Survey &survey);
void findDeadBuffersToReuse(Survey &survey);
void findReplacedCarriedBuffers(Survey &survey);
void findAllocationsInLoops(Survey &survey);

} // namespace bufferlens
