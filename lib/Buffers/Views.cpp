#include "Buffers/Views.h"

#include "Buffers/Casts.h"
#include "Buffers/FlowGraph.h"
#include "Dialects/OpKnowledge.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace bufferlens;

/// Bounds the walk along views, which can even be a cycle in a graph region.
static constexpr unsigned kMaxChain = 1024;
static constexpr unsigned kMaxComparisons = 64;

Value bufferlens::getViewSource(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !isBuffer(value))
    return nullptr;
  Value source;
  if (isa<memref::DistinctObjectsOp>(op))
    source = op->getOperand(cast<OpResult>(value).getResultNumber());
  else if (isa<memref::TransposeOp>(op))
    source = op->getOperand(0);
  else if (auto view = dyn_cast<ViewLikeOpInterface>(op);
           view && view.getViewDest() == value)
    source = view.getViewSource();
  return source && isBuffer(source) ? source : nullptr;
}

Value bufferlens::stripViews(Value value,
                             function_ref<bool(Operation *)> passes) {
  for (unsigned step = 0; step < kMaxChain; ++step) {
    Value source = getViewSource(value);
    if (!source || (passes && !passes(value.getDefiningOp())))
      break;
    value = source;
  }
  return value;
}

bool bufferlens::hasIdentityLayout(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getLayout().isIdentity();
}

llvm::SmallBitVector bufferlens::findDroppedDimensions(Operation *op) {
  auto subview = cast<memref::SubViewOp>(op);
  ArrayRef<int64_t> kept = subview.getType().getShape();
  llvm::SmallBitVector dropped(subview.getStaticSizes().size());
  for (auto [dimension, size] : llvm::enumerate(subview.getStaticSizes())) {
    dropped[dimension] = kept.empty() || kept.front() != size;
    kept = kept.drop_front(!dropped[dimension]);
  }
  assert(kept.empty() && "the verifier has matched the sizes");
  return dropped;
}

bool bufferlens::isSafeCast(Type from, Type to) {
  if (from == to)
    return true;
  for (Type type : {from, to})
    if (auto ranked = dyn_cast<MemRefType>(type); ranked && !ranked.isStrided())
      return false;
  // The identity layout also says that dynamic strides leave no gaps.
  if (hasIdentityLayout(to) && !hasIdentityLayout(from) &&
      !ShapedType::isStaticShape(
          cast<MemRefType>(to).getStridesAndOffset().first))
    return false;
  return memref::CastOp::areCastCompatible(from, to) &&
         ShapeFacts(from).implies(ShapeFacts(to));
}

bool bufferlens::dependsOnLayout(Value view) {
  Operation *op = view.getDefiningOp();
  if (isa<memref::CastOp>(op))
    return !isSafeCast(op->getOperand(0).getType(), view.getType());
  if (isa<memref::CollapseShapeOp>(op))
    return !hasIdentityLayout(op->getOperand(0).getType());
  return !isa<memref::SubViewOp, memref::ExpandShapeOp, memref::TransposeOp>(
      op);
}

static bool isSameValue(Value a, Value b, unsigned &fuel) {
  if (a == b)
    return true;
  auto x = dyn_cast<OpResult>(a);
  auto y = dyn_cast<OpResult>(b);
  if (!x || !y || fuel == 0 || x.getResultNumber() != y.getResultNumber())
    return false;
  --fuel;
  Operation *op = x.getOwner();
  return isPureFunctionOfOperands(op) &&
         (!isBuffer(a) || getViewSource(a) || isa<memref::GetGlobalOp>(op)) &&
         OperationEquivalence::isEquivalentTo(
             op, y.getOwner(),
             [&](Value u, Value v) { return success(isSameValue(u, v, fuel)); },
             nullptr, OperationEquivalence::IgnoreLocations);
}

bool bufferlens::isSameView(Value a, Value b) {
  auto stripCasts = [](Value value) {
    for (unsigned step = 0; step < kMaxComparisons; ++step)
      if (auto cast = value.getDefiningOp<memref::CastOp>())
        value = cast.getSource();
      else
        break;
    return value;
  };
  unsigned fuel = kMaxComparisons;
  return isSameValue(stripCasts(a), stripCasts(b), fuel);
}
