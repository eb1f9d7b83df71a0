#include "Rewrite/Draft.h"

#include "Dialects/OpKnowledge.h"

#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace bufferlens;

Draft::Draft(Operation *function) : function(function) {
  assert(function->hasTrait<OpTrait::IsIsolatedFromAbove>());
  IRMapping mapping;
  copy = std::make_shared<OwningOpRef<Operation *>>(function->clone(mapping));
  for (auto [original, copied] : mapping.getOperationMap())
    originals[copied] = original;
  for (auto [original, copied] : mapping.getValueMap())
    if (isa<BlockArgument>(original))
      originalArguments[copied] = original;
}

Value Draft::getOriginal(Value value) const {
  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return originalArguments.lookup(value);
  Operation *original = getOriginal(result.getOwner());
  return original ? original->getResult(result.getResultNumber()) : nullptr;
}

/// A new op may get the address of one that is erased.
void Draft::forget(Operation *op) {
  originals.erase(op);
  moved.erase(op);
  newNames.erase(op);
}

static bool isLeftover(Operation *op) {
  if (!isa<scf::IfOp>(op))
    return op->use_empty() && op->getNumResults() != 0 &&
           isPureFunctionOfOperands(op);
  return op->getNumResults() == 0 && isModelled(op) &&
         llvm::all_of(op->getRegions(), [](Region &region) {
           return region.empty() || llvm::hasSingleElement(region.front());
         });
}

static void addProducers(Operation *op, SetVector<Operation *> &ops) {
  for (Value operand : op->getOperands())
    if (Operation *producer = operand.getDefiningOp())
      ops.insert(producer);
}

void Draft::eraseLeftovers(SetVector<Operation *> suspects) {
  while (!suspects.empty()) {
    Operation *op = suspects.pop_back_val();
    if (!isLeftover(op))
      continue;
    addProducers(op, suspects);
    op->walk([&](Operation *inner) { forget(inner); });
    op->erase();
  }
}

/// Rewrites that were found apart each bring their own.
void Draft::mergeNewConstants(ArrayRef<Operation *> created,
                              SetVector<Operation *> &suspects) {
  DenseMap<std::pair<Block *, Attribute>, Operation *> earliest;
  for (Operation *op : created) {
    if (!op || !op->hasTrait<OpTrait::ConstantLike>())
      continue;
    Operation *&kept = earliest[{op->getBlock(), op->getAttrDictionary()}];
    if (kept && op->isBeforeInBlock(kept))
      std::swap(op, kept);
    if (kept)
      op->replaceAllUsesWith(kept);
    else
      kept = op;
    suspects.insert(op);
  }
}

LogicalResult Draft::apply(const Rewrite &rewrite) {
  SetVector<Operation *> suspects;
  DenseSet<Operation *> erased;
  for (const Rewrite::Step &step : rewrite.getSteps()) {
    assert(step.kind != Rewrite::Kind::Replace &&
           "results would lose their names");
    if (step.kind == Rewrite::Kind::Move)
      moved.insert(step.op);
    if (!step.op)
      continue;
    suspects.insert(step.op->getParentOp());
    addProducers(step.op, suspects);
    if (step.kind == Rewrite::Kind::Erase)
      step.op->walk([&](Operation *op) {
        erased.insert(op);
        addProducers(op, suspects);
      });
  }
  suspects.remove_if([&](Operation *op) { return erased.contains(op); });
  for (Operation *op : erased)
    forget(op);

  IRMapping identity;
  bool isWhole = true;
  SmallVector<Operation *> created = rewrite.apply(identity, &isWhole);
  assert(isWhole && "a rewrite erases an op that is still used");
  for (auto [step, op] : llvm::zip(rewrite.getSteps(), created))
    if (op)
      newNames[op] = step.name;
  mergeNewConstants(created, suspects);
  eraseLeftovers(std::move(suspects));
  return success(isWhole);
}

/// Ops that were never moved are still in their order, and give the others
/// their places.
class Draft::Comparison {
public:
  explicit Comparison(const Draft &draft) : draft(draft) {}
  Rewrite run();

private:
  void compareRegions(Operation *op);
  void place(Operation *op, Place where);
  ValueRef translate(Value value) const;

  const Draft &draft;
  Rewrite rewrite;
  DenseMap<Operation *, ValueRef> inserted;
  /// The ops of the copy that stand for one of the original.
  SmallVector<Operation *> kept;
};

ValueRef Draft::Comparison::translate(Value value) const {
  if (Value original = draft.getOriginal(value))
    return original;
  auto result = cast<OpResult>(value);
  return inserted.at(result.getOwner()).getResult(result.getResultNumber());
}

void Draft::Comparison::place(Operation *op, Place where) {
  if (Operation *original = draft.getOriginal(op))
    return rewrite.move(original, where);
  SmallVector<ValueRef> operands;
  for (Value operand : op->getOperands())
    operands.push_back(translate(operand));
  auto build = [op, owner = draft.copy](OpBuilder &builder, Location loc,
                                        ValueRange values) {
    IRMapping mapping;
    mapping.map(op->getOperands(), values);
    Operation *built = builder.clone(*op, mapping);
    built->setLoc(loc);
    return built;
  };
  inserted.try_emplace(
      op, rewrite.insert(where, operands, build, draft.newNames.lookup(op)));
}

void Draft::Comparison::compareRegions(Operation *op) {
  kept.push_back(op);
  for (Region &region : op->getRegions()) {
    // A new op must have its place before one that uses it.
    for (Block *block : getBlocksSortedByDominance(region)) {
      Operation *previous = nullptr;
      SmallVector<Operation *> waiting;
      for (Operation &inner : *block) {
        Operation *original = draft.getOriginal(&inner);
        if (!original || draft.moved.contains(&inner)) {
          waiting.push_back(&inner);
          continue;
        }
        // A dealloc belongs with the op before it, and all else with the next.
        for (Operation *loose : waiting) {
          if (!hasEffect<MemoryEffects::Free>(loose))
            previous = nullptr;
          place(loose,
                previous ? Place::after(previous) : Place::before(original));
          if (draft.getOriginal(loose))
            compareRegions(loose);
        }
        waiting.clear();
        compareRegions(&inner);
        previous = original;
      }
      assert(waiting.empty() && "the last op of a block stays");
    }
  }
}

Rewrite Draft::Comparison::run() {
  compareRegions(draft.getCopy());
  DenseSet<Operation *> survivors;
  for (Operation *op : kept) {
    Operation *original = draft.getOriginal(op);
    survivors.insert(original);
    for (auto [before, after] :
         llvm::zip_equal(original->getOpOperands(), op->getOperands()))
      if (ValueRef value = translate(after); value.value != before.get())
        rewrite.setOperand(before, value);
  }
  draft.function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (survivors.contains(op))
      return WalkResult::advance();
    rewrite.erase(op);
    return WalkResult::skip();
  });
  return std::move(rewrite);
}

Rewrite Draft::getRewrite() const { return Comparison(*this).run(); }
