#include "Rewrite/Fix.h"

using namespace bufferlens;

LogicalResult Fix::assumeOpsAreKnown() {
  for (const Rewrite::Step &step : rewrite.getSteps()) {
    if (!step.op || step.kind == Rewrite::Kind::SetOperand)
      continue;
    WalkResult result = step.op->walk([&](Operation *op) {
      Knowledge knowledge = getKnowledge(op);
      if (knowledge == Knowledge::Declared)
        assume({Assumption::Op, op});
      return knowledge == Knowledge::Unknown ? WalkResult::interrupt()
                                             : WalkResult::advance();
    });
    if (result.wasInterrupted())
      return failure();
  }
  return success();
}
