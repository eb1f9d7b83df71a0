#include "Rewrite/Rewrite.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace bufferlens;

void Rewrite::replaceUses(Value from, ValueRef to) {
  assert((!to.value || to.value.getType() == from.getType()) &&
         "a use keeps its type");
  steps.push_back({.kind = Kind::ReplaceUses, .from = from, .values = {to}});
}

void Rewrite::setOperand(OpOperand &operand, ValueRef to) {
  steps.push_back({.kind = Kind::SetOperand,
                   .op = operand.getOwner(),
                   .operandNumber = operand.getOperandNumber(),
                   .values = {to}});
}

void Rewrite::erase(Operation *op) {
  steps.push_back({.kind = Kind::Erase, .op = op});
}

ValueRef Rewrite::insert(Place place, ArrayRef<ValueRef> operands, Build build,
                         StringRef name) {
  steps.push_back({.kind = Kind::Insert,
                   .place = place,
                   .values = SmallVector<ValueRef, 2>(operands),
                   .build = std::move(build),
                   .name = name.str()});
  return {static_cast<unsigned>(steps.size() - 1), 0};
}

void Rewrite::replace(Operation *op, ArrayRef<ValueRef> operands, Build build) {
  assert(op->getNumRegions() == 0 && "the text of regions would be lost");
  steps.push_back({.kind = Kind::Replace,
                   .op = op,
                   .values = SmallVector<ValueRef, 2>(operands),
                   .build = std::move(build)});
}

void Rewrite::reprint(Operation *op) { replace(op, {}, nullptr); }

void Rewrite::move(Operation *op, Place place) {
  assert(!op->isAncestor(place.anchor) && "an op cannot move into itself");
  steps.push_back({.kind = Kind::Move, .op = op, .place = place});
}

void Rewrite::append(const Rewrite &other) {
  unsigned base = steps.size();
  for (const Step &step : other.steps)
    for (ValueRef &value : steps.emplace_back(step).values)
      value.step += base;
}

namespace {
class Applier {
public:
  explicit Applier(IRMapping &mapping) : mapping(mapping) {}

  void apply(const Rewrite::Step &step);
  LogicalResult eraseOps();

  SmallVector<Operation *> created;

private:
  Operation *get(Operation *op) const { return mapping.lookupOrDefault(op); }
  Value get(const ValueRef &ref) const {
    return ref.value ? mapping.lookupOrDefault(ref.value)
                     : created[ref.step]->getResult(ref.result);
  }
  OpBuilder getBuilder(Place place) const;
  Operation *build(const Rewrite::Step &step, OpBuilder builder, Location loc);
  Operation *replace(const Rewrite::Step &step);

  IRMapping &mapping;
  DenseSet<Operation *> inserted;
  /// The last op that was put after an anchor.
  DenseMap<Operation *, Operation *> lastAfter;
  SetVector<Operation *> doomed;
};
} // namespace

OpBuilder Applier::getBuilder(Place place) const {
  OpBuilder builder(get(place.anchor));
  if (place.isAfter)
    builder.setInsertionPointAfter(
        lastAfter.lookup_or(place.anchor, get(place.anchor)));
  return builder;
}

Operation *Applier::build(const Rewrite::Step &step, OpBuilder builder,
                          Location loc) {
  return step.build(builder, loc,
                    llvm::map_to_vector(step.values, [&](const ValueRef &ref) {
                      return get(ref);
                    }));
}

Operation *Applier::replace(const Rewrite::Step &step) {
  Operation *old = get(step.op);
  if (!step.build)
    return old;
  Operation *op = build(step, OpBuilder(old), old->getLoc());
  for (auto [from, to] : llvm::zip(old->getResults(), op->getResults()))
    from.replaceAllUsesWith(to);
  mapping.map(step.op, op);
  mapping.map(step.op->getResults(), op->getResults());
  doomed.insert(old);
  return op;
}

void Applier::apply(const Rewrite::Step &step) {
  Operation *made = nullptr;
  Operation *placed = nullptr;
  switch (step.kind) {
  case Rewrite::Kind::ReplaceUses:
    get(step.from).replaceUsesWithIf(get(step.values[0]), [&](OpOperand &use) {
      return !inserted.contains(use.getOwner());
    });
    break;
  case Rewrite::Kind::SetOperand:
    get(step.op)->setOperand(step.operandNumber, get(step.values[0]));
    break;
  case Rewrite::Kind::Erase:
    doomed.insert(get(step.op));
    break;
  case Rewrite::Kind::Insert:
    placed = made =
        build(step, getBuilder(step.place), get(step.place.anchor)->getLoc());
    made->walk([&](Operation *op) { inserted.insert(op); });
    break;
  case Rewrite::Kind::Replace:
    made = replace(step);
    break;
  case Rewrite::Kind::Move: {
    placed = get(step.op);
    OpBuilder to = getBuilder(step.place);
    placed->moveBefore(to.getInsertionBlock(), to.getInsertionPoint());
    break;
  }
  }
  if (placed && step.place.isAfter)
    lastAfter[step.place.anchor] = placed;
  created.push_back(made);
}

LogicalResult Applier::eraseOps() {
  auto goesWithOuterOp = [&](Operation *op) {
    while ((op = op->getParentOp()))
      if (doomed.contains(op))
        return true;
    return false;
  };
  // A faulty rewrite must leave sound IR, so that validation can refuse it.
  for (Operation *op : doomed)
    for (Operation *user : op->getUsers())
      if (!doomed.contains(user) && !goesWithOuterOp(user))
        return failure();
  auto outermost = llvm::filter_to_vector(doomed, std::not_fn(goesWithOuterOp));
  for (Operation *op : outermost)
    op->dropAllReferences();
  for (Operation *op : outermost)
    op->erase();
  return success();
}

SmallVector<Operation *> Rewrite::apply(IRMapping &mapping,
                                        bool *isWhole) const {
  Applier applier(mapping);
  for (const Step &step : steps)
    applier.apply(step);
  if (failed(applier.eraseOps()) && isWhole)
    *isWhole = false;
  return std::move(applier.created);
}
