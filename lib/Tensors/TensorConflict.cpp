#include "Tensors/TensorConflict.h"

#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace bufferlens;
using namespace mlir::bufferization;

namespace {

/// The values that share one buffer, and their uses in source order.
struct Side {
  SetVector<Value> values;
  SmallVector<OpOperand *> reads;
  SmallVector<OpOperand *> writes;
};

struct LostRead {
  OpOperand *use;
  Value definition;
  bool inNextIteration;
};

class Explainer {
public:
  explicit Explainer(OneShotRun &run) : run(run), state(run.getState()) {}

  TensorConflict explain(OpOperand &operand);

private:
  Side collectSide(ArrayRef<Value> seeds);
  bool precedes(Operation *first, Operation *second);
  bool repeatsWithout(Value definition, Operation *read, Operation *write);
  std::optional<LostRead> findLoss(OpOperand *read, OpOperand *write);
  bool blame(OpOperand *write, ArrayRef<OpOperand *> reads, bool allowDoubtful);

  OneShotRun &run;
  OneShotAnalysisState &state;
  DominanceInfo dominance;
  TensorConflict conflict;
};

} // namespace

Side Explainer::collectSide(ArrayRef<Value> seeds) {
  Side side;
  for (Value seed : seeds)
    state.applyOnAliases(seed, [&](Value alias) { side.values.insert(alias); });
  SmallVector<OpOperand *> uses;
  for (Value value : side.values)
    llvm::append_range(uses, llvm::make_pointer_range(value.getUses()));
  llvm::sort(uses, [](OpOperand *a, OpOperand *b) {
    return std::pair(OneShotRun::getOrder(a->getOwner()),
                     a->getOperandNumber()) <
           std::pair(OneShotRun::getOrder(b->getOwner()),
                     b->getOperandNumber());
  });
  for (OpOperand *use : uses) {
    bool inPlace = state.isInPlace(*use);
    if (state.bufferizesToMemoryRead(*use) ||
        (!inPlace && !state.canOmitTensorCopy(*use)))
      side.reads.push_back(use);
    if (inPlace && state.bufferizesToMemoryWrite(*use))
      side.writes.push_back(use);
  }
  return side;
}

/// True if `first` is over, in one pass through the code, when `second` starts.
bool Explainer::precedes(Operation *first, Operation *second) {
  for (Operation *op = first; op && !op->isAncestor(second);
       op = op->getParentOp())
    if (dominance.properlyDominates(op, second))
      return true;
  return false;
}

/// True if a loop runs both ops again without making the definition anew.
bool Explainer::repeatsWithout(Value definition, Operation *read,
                               Operation *write) {
  for (Region *loop =
           state.getEnclosingRepetitiveRegion(read, state.getOptions());
       loop && !loop->isAncestor(definition.getParentRegion());
       loop = getNextEnclosingRepetitiveRegion(loop, state.getOptions()))
    if (loop->getParentOp()->isProperAncestor(write))
      return true;
  return false;
}

std::optional<LostRead> Explainer::findLoss(OpOperand *read, OpOperand *write) {
  Operation *reader = read->getOwner(), *writer = write->getOwner();
  for (Operation *op : {reader, writer})
    if (auto known = state.getOptions().dynCastBufferizableOp(op);
        known && known.isNotConflicting(read, write, state))
      return std::nullopt;

  bool safeInOnePass = read == write || precedes(reader, writer) ||
                       state.insideMutuallyExclusiveRegions(reader, writer);
  for (Value definition : state.findDefinitionsCached(read)) {
    Operation *definer = definition.getDefiningOp();
    bool writesEarlier =
        definer
            ? definer->isAncestor(writer) || precedes(writer, definer)
            : !definition.getParentRegion()->findAncestorOpInRegion(*writer);
    if (!writesEarlier &&
        (!safeInOnePass || repeatsWithout(definition, reader, writer)))
      return LostRead{read, definition, safeInOnePass};
  }
  return std::nullopt;
}

/// One-Shot often proves such a read harmless, by comparing subsets or by
/// seeing that an op works element by element.
static bool isDoubtful(OpOperand *read, OpOperand *write) {
  if (read->getOwner() == write->getOwner())
    return read != write;
  auto insertion = dyn_cast<SubsetInsertionOpInterface>(read->getOwner());
  return insertion && read == &insertion.getDestinationOperand();
}

bool Explainer::blame(OpOperand *write, ArrayRef<OpOperand *> reads,
                      bool allowDoubtful) {
  SmallVector<LostRead> losses;
  for (OpOperand *read : reads)
    if (allowDoubtful || !isDoubtful(read, write))
      if (std::optional<LostRead> loss = findLoss(read, write))
        losses.push_back(*loss);
  if (losses.empty())
    return false;
  // A read by a loop around the write stands for those in its body.
  auto encloses = [&](const LostRead &loss) {
    return loss.use->getOwner()->isProperAncestor(write->getOwner());
  };
  if (!llvm::all_of(losses, encloses))
    llvm::erase_if(losses, encloses);
  conflict.write = run.getSource(write);
  conflict.definition = run.getSource(losses.front().definition);
  conflict.readsInNextIteration = losses.front().inNextIteration;
  Region *parallel = getParallelRegion(write->getOwner()->getParentRegion(),
                                       state.getOptions());
  if (parallel && conflict.readsInNextIteration &&
      !parallel->isAncestor(losses.front().definition.getParentRegion()))
    conflict.parallelLoop = run.getSource(parallel->getParentOp());
  for (const LostRead &loss : losses)
    conflict.reads.push_back(run.getSource(loss.use));
  return true;
}

TensorConflict Explainer::explain(OpOperand &operand) {
  Side before = collectSide(operand.get());
  Side after = collectSide(
      llvm::map_to_vector(state.getAliasingValues(operand),
                          [](AliasingValue alias) { return alias.value; }));
  bool writesItself = state.bufferizesToMemoryWrite(operand);
  if (writesItself)
    after.writes.insert(after.writes.begin(), &operand);

  for (auto [side, other] : {std::pair(&before, &after), {&after, &before}})
    for (Value value : side->values)
      if (!other->writes.empty() && !state.isWritable(value)) {
        conflict.readOnly = run.getSource(value);
        conflict.write = run.getSource(other->writes.front());
        return conflict;
      }

  // Each side is free of conflicts, so a write meets a read of the other.
  for (bool allowDoubtful : {false, true}) {
    for (auto [side, other] : {std::pair(&after, &before), {&before, &after}})
      for (OpOperand *write : side->writes)
        if (blame(write, other->reads, allowDoubtful))
          return conflict;
    if (writesItself && blame(&operand, after.reads, allowDoubtful))
      return conflict;

    for (OpOperand *write : after.writes) {
      Region *parallel = getParallelRegion(write->getOwner()->getParentRegion(),
                                           state.getOptions());
      auto isShared = [&](Value value) {
        return !parallel->isAncestor(value.getParentRegion());
      };
      if (parallel && llvm::any_of(before.values, isShared)) {
        conflict.write = run.getSource(write);
        conflict.parallelLoop = run.getSource(parallel->getParentOp());
        return conflict;
      }
    }
  }
  return conflict;
}

TensorConflict bufferlens::explainConflict(OneShotRun &run,
                                           OpOperand &operand) {
  return Explainer(run).explain(operand);
}
