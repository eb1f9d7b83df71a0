#include "Rules/Waste/Moves.h"

#include "Buffers/Accesses.h"
#include "Buffers/FlowGraph.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace bufferlens;

/// Past this, a fix is no longer a change that a user can take in at a glance.
static constexpr unsigned kMaxOpsMoved = 12;

bool bufferlens::isAsAligned(memref::AllocOp provider,
                             memref::AllocOp replaced) {
  return provider && replaced && hasIdentityLayout(provider.getType()) &&
         hasIdentityLayout(replaced.getType()) &&
         provider.getAlignment().value_or(0) >=
             replaced.getAlignment().value_or(0);
}

LogicalResult bufferlens::gatherProducers(Value value, Operation *anchor,
                                          SetVector<Operation *> &producers,
                                          Operation *allowed) {
  Operation *op = value.getDefiningOp();
  if (!op || op->getBlock() != anchor->getBlock() ||
      op->isBeforeInBlock(anchor) || !producers.insert(op))
    return success();
  // A view touches no memory, whatever its operands are.
  bool canRunEarlier = isPureFunctionOfOperands(op) &&
                       (isSpeculatable(op) || getViewSource(value));
  return success((canRunEarlier || op == allowed) && op != anchor &&
                 producers.size() <= kMaxOpsMoved &&
                 llvm::all_of(op->getOperands(), [&](Value operand) {
                   return succeeded(
                       gatherProducers(operand, anchor, producers, allowed));
                 }));
}

void bufferlens::moveInOrder(Rewrite &rewrite, ArrayRef<Operation *> ops,
                             Place place) {
  SmallVector<Operation *> sorted(ops);
  llvm::sort(sorted,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  for (Operation *op : sorted)
    rewrite.move(op, place);
}

std::optional<SmallVector<Operation *>>
bufferlens::findViewsBefore(const LiveRanges &ranges, const LiveRange &range,
                            Operation *op) {
  auto isBetween = [&](Operation *other) {
    return ranges.getIndex(range.getAllocation()) < ranges.getIndex(other) &&
           ranges.getIndex(other) < ranges.getIndex(op);
  };
  SmallVector<Operation *> views(
      llvm::make_filter_range(range.views, isBetween));
  if (llvm::any_of(range.frees, isBetween) ||
      llvm::any_of(
          views, [&](Operation *v) { return v->getBlock() != op->getBlock(); }))
    return std::nullopt;
  return views;
}

bool bufferlens::fillsOnly(Operation *op, const LiveRange &range) {
  return matchFill(op) && stripViews(op->getOperands().back()) == range.origin;
}

void bufferlens::moveFree(Rewrite &rewrite, const LiveRange &range,
                          Place place) {
  if (range.free->getBlock() == range.getBlock() &&
      range.free->getOperand(0) == range.origin)
    return rewrite.move(range.free, place);
  insertDealloc(rewrite, place, range.origin);
  eraseOps(rewrite, range.free);
}

uint64_t bufferlens::countSureIterations(Operation *loop) {
  std::optional<APInt> count =
      cast<LoopLikeOpInterface>(loop).getStaticTripCount();
  return count ? count->getLimitedValue() : 0;
}

bool bufferlens::showsAllInOrder(Value value) {
  SmallVector<Value> views;
  for (; getViewSource(value); value = getViewSource(value))
    views.push_back(value);
  Elements shown = Elements::allOf(value.getType());
  for (Value view : llvm::reverse(views))
    shown = shown.getView(view);
  return shown.extent == Extent::Whole && shown.isPacked && shown.keepsBase;
}

/// Whether the op visits each element of the operand just once.
static bool visitsOnce(linalg::LinalgOp op, OpOperand &operand) {
  AffineMap map = op.getMatchingIndexingMap(&operand);
  for (auto [loop, count] : llvm::enumerate(op.getStaticLoopRanges()))
    if (count != 1 &&
        !llvm::is_contained(map.getResults(),
                            getAffineDimExpr(loop, op.getContext())))
      return false;
  return true;
}

static bool areIndexedAlike(linalg::LinalgOp op, OpOperand &a, OpOperand &b) {
  if (a.get().getType() != b.get().getType())
    return false;
  for (auto [x, y, size] :
       llvm::zip(op.getMatchingIndexingMap(&a).getResults(),
                 op.getMatchingIndexingMap(&b).getResults(), op.getShape(&a)))
    if (x != y && size != 1)
      return false;
  return true;
}

OpOperand *bufferlens::findElementwiseInput(Operation *op, Value input,
                                            Value output) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !isModelled(op))
    return nullptr;
  SmallVector<OpOperand *, 2> reads;
  SmallVector<OpOperand *, 1> writes;
  for (OpOperand &operand : op->getOpOperands()) {
    Value base = stripViews(operand.get());
    if (base == input && structured.isDpsInput(&operand))
      reads.push_back(&operand);
    else if (base == output)
      writes.push_back(&operand);
    else if (base == input)
      return nullptr;
  }
  if (reads.empty() || writes.size() != 1)
    return nullptr;
  OpOperand &write = *writes.front();
  bool isElementwise = overwritesAll(write) && showsAllInOrder(write.get()) &&
                       visitsOnce(structured, write) &&
                       llvm::all_of(reads, [&](OpOperand *read) {
                         return showsAllInOrder(read->get()) &&
                                areIndexedAlike(structured, *read, write);
                       });
  return isElementwise ? reads.front() : nullptr;
}
