#include "Tensors/TensorPlan.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

#include "Buffers/Accesses.h"

using namespace bufferlens;
using namespace mlir::bufferization;

/// Copying and visiting an op, in the steps of the analysis's innermost loop.
static constexpr uint64_t kEffortPerOp = 150;

bool TensorPlan::copies(OpOperand *operand) const {
  const auto *found = outOfPlace.find(operand);
  return found != outOfPlace.end() && found->second.copies;
}

size_t TensorPlan::countCopies() const {
  return llvm::count_if(outOfPlace,
                        [](const auto &entry) { return entry.second.copies; });
}

namespace {

/// Reads the decisions off an analysed run.
class PlanReader {
public:
  PlanReader(OneShotRun &run, TensorPlan &plan, bool wantCauses)
      : run(run), state(run.getState()), plan(plan), wantCauses(wantCauses) {}

  void read();
  /// To be called once the run has inserted its copies.
  void readCopiesAtYields();

private:
  OpOperand *findSource(OpOperand &operand);
  void readOperand(OpOperand &operand);
  void readYield(Operation *terminator);

  NewBufferYield trace(OpOperand &yielded, BlockArgument carried);
  uint64_t estimateEffort();

  OneShotRun &run;
  OneShotAnalysisState &state;
  TensorPlan &plan;
  bool wantCauses;
  /// Each operand of the copy in `plan.yields`, with the operand that may be
  /// copied for its sake, and the value which that had.
  SmallVector<std::tuple<OpOperand *, OpOperand *, Value>> yielded;
};

} // namespace

/// Null for an operand of an op that a change has added.
OpOperand *PlanReader::findSource(OpOperand &operand) {
  Operation *source = run.getSource(operand.getOwner());
  return source && run.getMapping().lookupOrNull(source) == operand.getOwner()
             ? run.getSource(&operand)
             : nullptr;
}

void PlanReader::readOperand(OpOperand &operand) {
  OpOperand *source = findSource(operand);
  bool writes = state.bufferizesToMemoryWrite(operand);
  if (state.isInPlace(operand)) {
    if (writes && source)
      plan.inPlaceWrites.push_back(source);
    auto insertion = dyn_cast<SubsetInsertionOpInterface>(operand.getOwner());
    if (insertion && source && &operand == &insertion.getSourceOperand() &&
        !state.areAliasingBufferizedValues(
            operand.get(), insertion.getDestinationOperand().get()))
      plan.subsetCopies.insert(source);
    return;
  }

  OutOfPlace decision{!state.canOmitTensorCopy(operand),
                      operand.get().getType()};
  AliasingValueList aliases = state.getAliasingValues(operand);
  if (!writes && aliases.getNumAliases() == 1 &&
      isa<RankedTensorType>(aliases.begin()->value.getType()))
    decision.type = aliases.begin()->value.getType();
  if (wantCauses)
    decision.conflict = explainConflict(run, operand);
  // What an added op costs is counted under a null key.
  if (source || !plan.copies(nullptr))
    plan.outOfPlace[source] = decision;
}

NewBufferYield PlanReader::trace(OpOperand &yielded, BlockArgument carried) {
  using Cause = NewBufferYield::Cause;
  Block *body = yielded.getOwner()->getBlock();
  NewBufferYield found;
  if (carried)
    found.carried = cast<BlockArgument>(run.getSource(carried));

  for (OpOperand *use = &yielded;;) {
    Value value = use->get();
    found.origin = run.getSource(value);
    found.firstUse = run.getSource(use);
    // One-Shot also calls a destination unread if only a part of it is written.
    found.overwrites = overwritesAll(*use);
    auto stop = [&](Cause cause) {
      found.cause = cause;
      return found;
    };
    if (!state.isInPlace(*use))
      return stop(Cause::Conflict);
    if (!body->getParent()->isAncestor(value.getParentRegion()))
      return stop(Cause::Outside);
    if (!value.getDefiningOp())
      return stop(value.getParentBlock() == body ? Cause::Swap : Cause::Other);

    AliasingOpOperandList inputs = state.getAliasingOpOperands(value);
    if (inputs.getNumAliases() == 0)
      return stop(Cause::Allocation);
    // Of the ways through a branch, follow one that is at fault.
    auto next = llvm::find_if(inputs, [&](AliasingOpOperand input) {
      return !state.isInPlace(*input.opOperand) || !carried ||
             !state.areEquivalentBufferizedValues(input.opOperand->get(),
                                                  carried);
    });
    if (next == inputs.end())
      return stop(isa<scf::ForOp, scf::WhileOp>(value.getDefiningOp())
                      ? Cause::InnerLoop
                      : Cause::Other);
    use = next->opOperand;
  }
}

void PlanReader::readYield(Operation *terminator) {
  Block *body = terminator->getBlock();
  auto arguments = body->getArguments();
  if (auto loop = dyn_cast<scf::ForOp>(body->getParentOp()))
    arguments = loop.getRegionIterArgs();
  auto operands =
      terminator->getOpOperands().drop_front(isa<scf::ConditionOp>(terminator));

  for (auto [index, operand] : llvm::enumerate(operands)) {
    if (!isa<TensorType>(operand.get().getType()))
      continue;
    BlockArgument carried =
        index < arguments.size() ? arguments[index] : nullptr;
    if (carried && !isa<TensorType>(carried.getType()))
      carried = nullptr;
    if (carried && state.areEquivalentBufferizedValues(operand.get(), carried))
      continue;
    plan.yields[findSource(operand)] =
        wantCauses ? trace(operand, carried) : NewBufferYield();
    // An `scf.while` copies at its condition, whichever region is at fault.
    OpOperand *passed = &operand;
    auto loop = dyn_cast<scf::WhileOp>(body->getParentOp());
    if (loop && index < loop.getNumResults() &&
        !plan.yields.contains(
            findSource(loop.getConditionOp().getArgsMutable()[index])))
      passed = &loop.getConditionOp().getArgsMutable()[index];
    yielded.emplace_back(&operand, passed, passed->get());
  }
}

void PlanReader::readCopiesAtYields() {
  for (auto [operand, passed, before] : yielded) {
    Operation *terminator = run.getSource(passed->getOwner());
    if (passed->get() != before &&
        run.getSource(passed->get().getDefiningOp()) == terminator)
      plan.yields[findSource(*operand)].copiedAt = terminator;
  }
}

/// The analysis is cubic in the number of values that share a buffer.
uint64_t PlanReader::estimateEffort() {
  uint64_t effort = 0;
  DenseSet<Value> counted;
  run.getModule().walk([&](Operation *op) {
    effort += kEffortPerOp;
    for (Value result : op->getResults()) {
      if (!isa<TensorType>(result.getType()) || counted.contains(result))
        continue;
      uint64_t size = 0;
      state.applyOnAliases(
          result, [&](Value alias) { size += counted.insert(alias).second; });
      effort += size * size * size;
    }
  });
  return effort;
}

void PlanReader::read() {
  plan.analyzed = true;
  run.getFunction().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>() &&
        isa<scf::ForOp, scf::WhileOp>(op->getParentOp()))
      readYield(op);
    // Any other op gets its buffers from `to_buffer`, outside the analysis.
    auto known = state.getOptions().dynCastBufferizableOp(op);
    if (!known)
      return;
    for (OpOperand &operand : op->getOpOperands())
      if (isa<TensorType>(operand.get().getType()))
        readOperand(operand);
    for (Value result : op->getResults())
      if (wantCauses && isa<TensorType>(result.getType()) &&
          !isa<CallOpInterface, RegionBranchOpInterface>(op) &&
          known.bufferizesToAllocation(result))
        plan.allocations.push_back(run.getSource(result));
  });
  if (wantCauses)
    plan.effort = estimateEffort();
}

TensorPlan bufferlens::planBufferization(func::FuncOp function,
                                         const OneShotOptions &options) {
  TensorPlan plan;
  OneShotRun run(function, options);
  if (!run.isPredictable())
    return plan;
  // What stops a callee is reported there.
  auto refuse = [&](const Refusal &refusal) {
    if (refusal.op && function->isAncestor(refusal.op))
      plan.refusals.push_back(refusal);
  };

  if (!run.getUnsupportedOps().empty()) {
    // Unless the file says otherwise, such an op is just not lowered yet.
    DenseSet<OperationName> seen;
    for (Operation *op : run.getUnsupportedOps())
      if (options.requested && seen.insert(op->getName()).second)
        refuse({op, "it does not implement 'BufferizableOpInterface'; lower it "
                    "first, or set 'allow-unknown-ops'"});
    return plan;
  }
  function.walk([&](ToTensorOp op) {
    if (!op.getRestrict() && !op->use_empty())
      refuse({op, "it lacks 'restrict', the promise that no other tensor "
                  "shares its buffer"});
  });

  if (failed(run.analyze())) {
    refuse(run.getRefusal());
    return plan;
  }
  PlanReader reader(run, plan, /*wantCauses=*/true);
  reader.read();
  if (failed(run.insertCopies())) {
    refuse(run.getRefusal());
    return plan;
  }
  reader.readCopiesAtYields();
  bool converts =
      function.walk([](ToBufferOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  if ((converts || !options.indirect) && failed(run.bufferize()) &&
      !options.indirect)
    refuse(run.getRefusal());
  llvm::append_range(plan.layoutCopies, run.getLayoutCopies());
  return plan;
}

TensorPlan
bufferlens::planBufferization(func::FuncOp function,
                              const OneShotOptions &options,
                              function_ref<void(OneShotRun &)> change) {
  TensorPlan plan;
  OneShotRun run(function, options);
  change(run);
  if (succeeded(run.analyze()))
    PlanReader(run, plan, /*wantCauses=*/false).read();
  return plan;
}
