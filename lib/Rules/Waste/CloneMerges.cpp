#include "Rules/Waste/CloneMerges.h"

#include "Buffers/BufferModel.h"
#include "Rules/BufferEdits.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace bufferlens;

static std::string getTitle(RuleContext &context, const Merge &merge) {
  if (merge.copies.size() > 1) {
    std::string count = std::to_string(merge.copies.size());
    return "use the sources of these " + count +
           " clones and remove their deallocs";
  }
  StringRef rest = " and remove the dealloc";
  if (merge.dropped.empty())
    rest = "";
  else if (!merge.newFrees.empty())
    rest = " and move its dealloc to the other branch";
  else if (merge.dropped.size() > 1)
    rest = " and remove the deallocs";
  return ("use " + context.quote(merge.copies[0]->getOperand(0)) + rest +
          " (saves 1 allocation and 1 copy)")
      .str();
}

CloneMerges::CloneMerges(RuleContext &context) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions()) {
    const Trace &trace = function->trace;
    MergePlanner planner(trace);
    DenseSet<Operation *> done;
    for (const Event &event : trace.events) {
      if (event.action != Action::Allocate ||
          !isa<bufferization::CloneOp>(event.op) ||
          !done.insert(event.op).second)
        continue;
      std::optional<Merge> merge = planner.plan(event.op);
      std::optional<Fix> fix =
          merge ? buildMergeFix(trace, *merge) : std::nullopt;
      if (!fix)
        continue;
      fix->title = getTitle(context, *merge);
      done.insert_range(merge->copies);
      merge->dropped.remove_if(
          [&](Operation *dealloc) { return !done.insert(dealloc).second; });
      push_back(
          {&trace, std::move(*merge), std::make_shared<Fix>(std::move(*fix))});
    }
  }
}
