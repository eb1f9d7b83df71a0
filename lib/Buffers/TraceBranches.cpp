// The part of the tracer that decides which way branches go.
#include "Buffers/Tracer.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace bufferlens;

/// The value or constant that an affine bound is, if it is just that.
static std::optional<OpFoldResult> getPlainBound(affine::AffineBound bound) {
  AffineMap map = bound.getMap();
  if (map.isSingleConstant())
    return getAsIndexOpFoldResult(map.getContext(),
                                  map.getSingleConstantResult());
  if (map.getNumResults() == 1 && bound.getNumOperands() == 1 &&
      isa<AffineDimExpr, AffineSymbolExpr>(map.getResult(0)))
    return OpFoldResult(bound.getOperand(0));
  return std::nullopt;
}

Cond Tracer::runsAnotherIteration(LoopLikeOpInterface loop,
                                  unsigned iterations) {
  std::optional<OpFoldResult> from = loop.getSingleLowerBound();
  std::optional<OpFoldResult> to = loop.getSingleUpperBound();
  std::optional<OpFoldResult> step = loop.getSingleStep();
  if (auto affine = dyn_cast<affine::AffineForOp>(*loop)) {
    from = getPlainBound(affine.getLowerBound());
    to = getPlainBound(affine.getUpperBound());
  }

  Test ends{.low = Test::kMin, .loop = loop, .iterations = iterations};
  auto counted = dyn_cast<scf::ForOp>(*loop);
  if (from && to && step && !(counted && counted.getUnsignedCmp())) {
    Term lower = getTermOrConstant(*from);
    Term upper = getTermOrConstant(*to);
    std::optional<int64_t> stride =
        iterations ? getTermOrConstant(*step).constant : 0;
    if (std::optional<int64_t> covered =
            stride ? llvm::checkedMulAdd<int64_t>(*stride, iterations,
                                                  lower.constant.value_or(0))
                   : std::nullopt) {
      ends.term = lower.constant ? upper : subtract(upper, lower, true);
      ends.high = *covered;
      return !trace.conditions.get(ends);
    }
  }
  ends.term =
      combineTerms(loop->getOperands().drop_back(loop.getInits().size()));
  ends.term.trust = std::max(ends.term.trust, Trust::Unsure);
  Cond isOver = trace.conditions.get(ends);
  if (iterations > 0)
    trace.conditions.grant(isOver);
  return !isOver;
}

/// The condition of the default, then that of each case.
SmallVector<Cond, 2> Tracer::chooseCases(Value selector,
                                         ArrayRef<int64_t> cases) {
  Term term = getTerm(selector);
  SmallVector<Cond, 2> choices{Cond::always()};
  for (int64_t value : cases) {
    Cond matches = trace.conditions.get(
        {.term = term, .low = value, .high = value, .selector = selector});
    choices.push_back(choices[0] & matches);
    choices[0] = choices[0] - matches;
  }
  return choices;
}

/// For each edge, the paths that take it.
SmallVector<Cond, 2> Tracer::chooseEdges(const Node &node) {
  if (node.edges.size() <= 1)
    return SmallVector<Cond, 2>(node.edges.size(), Cond::always());
  Operation *op = node.branch;
  SmallVector<Cond, 2> choices;
  auto chooseRegion = [&](Cond enters, Region &region) {
    for (const Edge &edge : node.edges)
      choices.push_back(edge.region == &region ? enters : !enters);
    return choices;
  };

  if (auto branch = dyn_cast_if_present<cf::CondBranchOp>(op)) {
    Cond truth = getTruth(branch.getCondition());
    return {truth, !truth};
  }
  if (auto branch = dyn_cast_if_present<scf::IfOp>(op))
    return chooseRegion(getTruth(branch.getCondition()),
                        branch.getThenRegion());
  if (auto branch = dyn_cast_if_present<scf::ConditionOp>(op))
    return chooseRegion(getTruth(branch.getCondition()),
                        branch->getParentOp()->getRegion(1));
  if (auto branch = dyn_cast_if_present<scf::IndexSwitchOp>(op)) {
    SmallVector<Cond, 2> byRegion =
        chooseCases(branch.getArg(), branch.getCases());
    for (const Edge &edge : node.edges)
      choices.push_back(byRegion[edge.region->getRegionNumber()]);
    return choices;
  }
  if (auto branch = dyn_cast_if_present<cf::SwitchOp>(op);
      branch && branch.getFlag().getType().getWidth() <= 64) {
    SmallVector<int64_t> cases;
    for (const APInt &value : branch.getCaseValuesAttr())
      cases.push_back(value.getSExtValue());
    return chooseCases(branch.getFlag(), cases);
  }
  if (op && op->getNumSuccessors() == 0 && node.edges.size() == 2) {
    bool isLatch = op->hasTrait<OpTrait::IsTerminator>();
    Operation *holder = isLatch ? op->getParentOp() : op;
    auto loop = dyn_cast<LoopLikeOpInterface>(holder);
    if (loop && holder->getNumRegions() == 1 && loop.getSingleInductionVar())
      return chooseRegion(
          runsAnotherIteration(
              loop, isLatch ? loopStates[node.loop].iteration + 1 : 0),
          holder->getRegion(0));
    if (!isLatch && isa<affine::AffineIfOp>(op))
      return chooseRegion(
          trace.conditions.get({combineTerms(op->getOperands())}),
          op->getRegion(0));
  }

  Cond rest = Cond::always();
  for (size_t index = 1; index < node.edges.size(); ++index) {
    Cond taken = newChoice(Trust::Unsure);
    choices.push_back(rest & taken);
    rest = rest - taken;
  }
  choices.push_back(rest);
  return choices;
}
