// A tensor whose elements are all one value can be made again where it is used:
//
//   %z = linalg.fill ins(%v) outs(%e)
//   %p = linalg.matmul ... outs(%z)   =>  %empty = tensor.empty()
//   %q = linalg.matmul ... outs(%z)       %filled = linalg.fill ins(%v)
//                                                               outs(%empty)
//                                         %p = linalg.matmul ... outs(%filled)
//
// Casts, reshapes and slices of such a tensor hold that value too. The new
// tensor has the old one's type, sizes and elements, so no user can tell. The
// value is available at the use, since the fill that took it is.
#include "Rules/Bufferization/Refill.h"

#include "Rules/Bufferization/TensorFixes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace bufferlens;

static constexpr unsigned kMaxViews = 16;

static bool isView(Operation *op) {
  return isa_and_present<tensor::CastOp, tensor::ExpandShapeOp,
                         tensor::CollapseShapeOp, tensor::ExtractSliceOp>(op) &&
         isModelled(op);
}

/// The value or the constant that every element of the op's result is.
static OpFoldResult getElement(Operation *op) {
  if (!op || !isModelled(op))
    return {};
  if (isa<linalg::FillOp, tensor::SplatOp>(op))
    return op->getOperand(0);
  SplatElementsAttr splat;
  if (matchPattern(op, m_Constant(&splat)) &&
      splat.getElementType().isSignlessIntOrIndexOrFloat())
    return splat.getSplatValue<Attribute>();
  return {};
}

static SmallVector<ValueRef> insertDynamicSizes(Rewrite &rewrite, Place place,
                                                Value tensor) {
  Value shaped = tensor;
  if (auto fill = tensor.getDefiningOp<linalg::FillOp>())
    shaped = fill.getOutputs()[0];
  if (auto empty = shaped.getDefiningOp<tensor::EmptyOp>())
    return llvm::to_vector_of<ValueRef>(empty.getDynamicSizes());

  SmallVector<ValueRef> sizes;
  auto type = cast<RankedTensorType>(tensor.getType());
  for (int64_t dim = 0; dim < type.getRank(); ++dim) {
    if (!type.isDynamicDim(dim))
      continue;
    ValueRef index = insertScalar(rewrite, place,
                                  Builder(type.getContext()).getIndexAttr(dim));
    sizes.push_back(rewrite.insert(
        place, {shaped, index}, [](OpBuilder &b, Location loc, ValueRange v) {
          return tensor::DimOp::create(b, loc, v[0], v[1]);
        }));
  }
  return sizes;
}

static Operation *findOrigin(Value value) {
  Operation *op = value.getDefiningOp();
  for (unsigned step = 0; step < kMaxViews && isView(op); ++step)
    op = op->getOperand(0).getDefiningOp();
  return op;
}

/// Erases what made `value`, as far as nothing else needs it.
static void eraseProducers(Rewrite &rewrite, Value value) {
  while (value.hasOneUse()) {
    Operation *op = value.getDefiningOp();
    if (!op || !isModelled(op) ||
        !(isView(op) || getElement(op) || isa<tensor::EmptyOp>(op)))
      return;
    rewrite.erase(op);
    if (!isView(op) && !isa<linalg::FillOp>(op))
      return;
    value = op->getOperand(isView(op) ? 0 : 1);
  }
}

static std::optional<Fix> refill(const Subject &subject, OpOperand &use) {
  Operation *user = use.getOwner();
  Operation *origin = findOrigin(use.get());
  OpFoldResult element = getElement(origin);
  // Of a view, One-Shot copies the result.
  bool replacesUser =
      isView(user) &&
      cast<ShapedType>(user->getResult(0).getType()).hasStaticShape();
  Value old = replacesUser ? user->getResult(0) : use.get();
  auto type = dyn_cast<RankedTensorType>(old.getType());
  if (!element || !type || type.getEncoding() ||
      isa<ShapedType>(type.getElementType()))
    return std::nullopt;

  Fix fix{"fill a new tensor instead of copying '" +
              subject.getName(use.get()) + "'",
          /*keepsBehavior=*/true};
  bool isWrapped = isa<vector::MaskOp, scf::InParallelOp>(user->getParentOp());
  Place place = Place::before(isWrapped ? user->getParentOp() : user);
  SmallVector<ValueRef> sizes;
  if (!type.hasStaticShape())
    sizes = insertDynamicSizes(fix.rewrite, place, old);
  ValueRef filled = insertFill(fix.rewrite, place, element,
                               insertEmpty(fix.rewrite, place, type, sizes));
  if (replacesUser) {
    fix.rewrite.replaceUses(old, filled);
    fix.rewrite.erase(user);
  } else {
    fix.rewrite.setOperand(use, filled);
  }
  if (type.hasStaticShape())
    eraseProducers(fix.rewrite, use.get());
  return fix;
}

DenseMap<OpOperand *, std::shared_ptr<Fix>>
bufferlens::findRefills(const Subject &subject, TensorFunction &function) {
  std::vector<Candidate> candidates;
  for (const auto &[use, decision] : function.getPlan().outOfPlace)
    if (decision.copies)
      if (std::optional<Fix> fix = refill(subject, *use))
        candidates.push_back({std::make_shared<Fix>(std::move(*fix)), {use}});

  DenseMap<OpOperand *, std::shared_ptr<Fix>> refills;
  DenseMap<Value, unsigned> numReplaced;
  for (const Candidate &candidate : function.confirm(candidates)) {
    OpOperand *use = candidate.inPlace.front();
    // The last use waits for the next round, which can then erase the tensor.
    bool isLast = !use->get().hasNUsesOrMore(++numReplaced[use->get()] + 1);
    Fix &fix = *candidate.fix;
    (isLast ? fix.changes : fix.reasonsAbout).push_back(use->get());
    refills[use] = candidate.fix;
  }
  return refills;
}
