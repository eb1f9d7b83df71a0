#include "Buffers/Guards.h"

#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace bufferlens;

static constexpr unsigned kMaxPaths = 16;

static bool hasPlainBounds(Operation *loop) {
  size_t numInits = cast<LoopLikeOpInterface>(loop).getInits().size();
  return llvm::all_of(loop->getOperands().drop_back(numInits), [](Value bound) {
    return isa<BlockArgument>(bound) || matchPattern(bound, m_Constant()) ||
           bound.getDefiningOp<ShapedDimOpInterface>();
  });
}

Guarding bufferlens::getGuarding(const Trace &trace, const Event &event) {
  SmallVector<Witness> paths =
      trace.conditions.listPaths(event.when, kMaxPaths);
  Guarding guarding = paths.empty() ? Guarding::ByData : Guarding::Plain;
  for (const Witness &path : paths)
    for (const auto &[test, passes] : path) {
      if (test.term.id <= trace.argumentOfTerm.size() ||
          (test.loop && hasPlainBounds(test.loop)))
        continue;
      bool isOfArguments =
          test.term.inputs != 0 && !(test.term.inputs & Term::kWorld);
      guarding = std::max(guarding, isOfArguments ? Guarding::Computed
                                                  : Guarding::ByData);
    }
  return guarding;
}
