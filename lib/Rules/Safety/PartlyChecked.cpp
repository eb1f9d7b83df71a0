#include "Buffers/BufferModel.h"
#include "Buffers/FlowGraph.h"
#include "Rules/Rule.h"

using namespace bufferlens;

static std::string getReason(const Trace &trace) {
  switch (trace.conditions.isExhausted() ? Limit::Steps : trace.limit) {
  case Limit::None:
    return "";
  case Limit::Aliases:
    return "a value can be any of more than " +
           std::to_string(Trace::kMaxTargets) + " buffers";
  case Limit::Steps:
    return "its paths are too many to tell apart";
  case Limit::Nesting:
    return "it is nested more than " + std::to_string(FlowGraph::kMaxNesting) +
           " deep";
  case Limit::Irreducible:
    return "it has a loop with two entries";
  }
  llvm_unreachable("unknown limit");
}

static void check(RuleContext &context) {
  DenseSet<Operation *> reported;
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions()) {
    std::string reason = getReason(function->trace);
    Operation *op = function->trace.body->getParentOp();
    if (reason.empty())
      continue;
    WalkResult hasBuffers = op->walk([](Operation *inner) {
      return llvm::any_of(inner->getOperands(), isBuffer) ||
                     llvm::any_of(inner->getResults(), isBuffer)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (hasBuffers.wasInterrupted() && reported.insert(op).second)
      context.report(kPartlyChecked, op,
                     "the buffers of this function were only partly checked: " +
                         reason);
  }
}

const Rule bufferlens::kPartlyChecked = {
    .name = "partly-checked",
    .category = Category::Notice,
    .severity = Severity::Information,
    .summary = "A function is past a limit of the buffer model.",
    .explanation = R"(
The work on a function is bounded by its size. When a limit is reached, what
was found so far is still reported, but other faults and waste may go unseen.

The limits are 200,000 steps and 100 more for each op, regions or loops nested
200 deep, 64 buffers that one value can stand for, and loops with one entry.
)",
    .example = R"(
func.func @two_entries(%p: i1, %q: i1, %m: memref<f32>, %v: f32) {
  cf.cond_br %p, ^left, ^right
^left:
  memref.store %v, %m[] : memref<f32>
  cf.br ^right
^right:
  cf.cond_br %q, ^left, ^exit
^exit:
  return
}
)",
    .check = check,
};
