// A view is a base pointer, an offset, sizes and strides. One that has all four
// of an earlier value is that value, and a chain of views can be one view that
// has the same four:
//
//   %grid = memref.reinterpret_cast %m to ... sizes: [4, 8]
//   %wide = memref.reinterpret_cast %grid to ...   =>   ... %m to ...
//
// A `reinterpret_cast` takes only the base pointer from its source, which every
// view but `memref.view` keeps. A reshape of a packed buffer is packed, so its
// shape decides it. Transposes only permute sizes and strides.
#include "Rules/Casts/RedundantViews.h"

#include "Buffers/Elements.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace bufferlens;
using namespace mlir::memref;

Assumption bufferlens::findDoubtfulLayout(Value view) {
  Operation *op =
      stripViews(view, std::not_fn(mayContradictItsType)).getDefiningOp();
  return op && mayContradictItsType(op) ? Assumption{Assumption::Strides, op}
                                        : Assumption{};
}

static bool canGo(Operation *op) {
  return op && !isTagged(op) && !isExplainedByRule(op);
}

/// Whether `given` is surely the number that `buffer` has in its type as
/// `known`, and among the results of `extract_strided_metadata` at `position`.
static bool isNumberOf(OpFoldResult given, Value buffer, int64_t known,
                       unsigned position) {
  if (ShapedType::isStatic(known) && isConstantIntValue(given, known))
    return true;
  auto result = dyn_cast_if_present<OpResult>(dyn_cast<Value>(given));
  return result && isa<ExtractStridedMetadataOp>(result.getOwner()) &&
         result.getOwner()->getOperand(0) == buffer &&
         result.getResultNumber() == position;
}

static bool hasSizes(Value buffer, ArrayRef<OpFoldResult> sizes) {
  ArrayRef<int64_t> shape = cast<MemRefType>(buffer.getType()).getShape();
  auto slice = buffer.getDefiningOp<SubViewOp>();
  if (slice && slice.getStaticSizes().size() == shape.size() &&
      llvm::equal(slice.getMixedSizes(), sizes))
    return true;
  return shape.size() == sizes.size() &&
         llvm::all_of(llvm::seq<unsigned>(shape.size()), [&](unsigned dim) {
           auto value = dyn_cast<Value>(sizes[dim]);
           auto query = value ? value.getDefiningOp<DimOp>() : nullptr;
           return isNumberOf(sizes[dim], buffer, shape[dim], 2 + dim) ||
                  (query && query.getSource() == buffer &&
                   query.getConstantIndex() == dim);
         });
}

static bool describes(ReinterpretCastOp op, Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || !type.isStrided() || !hasSizes(buffer, op.getMixedSizes()))
    return false;
  auto [strides, offset] = type.getStridesAndOffset();
  for (auto [dim, stride] : llvm::enumerate(op.getMixedStrides()))
    if (!isNumberOf(stride, buffer, strides[dim], 2 + strides.size() + dim))
      return false;
  return isNumberOf(op.getMixedOffsets()[0], buffer, offset, 1);
}

static bool isReshape(Operation *op) {
  return isa_and_present<CollapseShapeOp, ExpandShapeOp>(op);
}

/// Whether two reshapes, of which `link` is the first, keep a buffer packed.
static bool arePackedReshapes(Operation *link, Operation *op) {
  return isReshape(link) && isReshape(op) &&
         hasIdentityLayout(link->getOperand(0).getType()) &&
         hasIdentityLayout(op->getResult(0).getType());
}

static bool undoesReshape(Operation *link, Operation *op) {
  auto type = cast<MemRefType>(op->getResult(0).getType());
  if (!arePackedReshapes(link, op) || link->getOperand(0).getType() != type)
    return false;
  // The number of elements decides one dynamic size.
  if (type.getNumDynamicDims() <= 1 && !llvm::is_contained(type.getShape(), 0))
    return true;
  auto expand = dyn_cast<ExpandShapeOp>(link);
  auto collapse = dyn_cast<CollapseShapeOp>(op);
  return expand && collapse &&
         expand.getReassociation() == collapse.getReassociation();
}

/// An earlier value that the op's result is equal to, if there is one.
static Value findEqualValue(Operation *op) {
  Value source = op->getOperand(0);
  Operation *link = source.getDefiningOp();
  bool keepsType = source.getType() == op->getResult(0).getType();
  if (auto slice = dyn_cast<SubViewOp>(op))
    return llvm::all_of(slice.getMixedOffsets(), isZeroInteger) &&
                   llvm::all_of(slice.getMixedStrides(), isOneInteger) &&
                   hasSizes(source, slice.getMixedSizes())
               ? source
               : Value();
  if (auto cast = dyn_cast<ReinterpretCastOp>(op)) {
    if (isa_and_present<ExtractStridedMetadataOp>(link))
      source = link->getOperand(0);
    return describes(cast, source) ? source : Value();
  }
  if (auto view = dyn_cast<ViewOp>(op))
    return keepsType && view.getType().hasStaticShape() &&
                   isZeroInteger(view.getByteShift())
               ? source
               : Value();
  if (auto promise = dyn_cast<AssumeAlignmentOp>(op)) {
    auto earlier = dyn_cast_if_present<AssumeAlignmentOp>(link);
    return earlier && earlier.getAlignment() >= promise.getAlignment()
               ? source
               : Value();
  }
  if (auto transpose = dyn_cast<TransposeOp>(op)) {
    AffineMap map = transpose.getPermutation();
    if (map.isIdentity())
      return source;
    auto earlier = dyn_cast_if_present<TransposeOp>(link);
    return earlier && map.compose(earlier.getPermutation()).isIdentity()
               ? link->getOperand(0)
               : Value();
  }
  if (keepsType)
    return source;
  return undoesReshape(link, op) ? link->getOperand(0) : Value();
}

/// A link that moves the offset stays, for `dropped-offset` to point at.
static bool keepsStart(Operation *link) {
  return isReshape(link) ||
         (isa<SubViewOp, ReinterpretCastOp>(link) &&
          llvm::all_of(
              cast<OffsetSizeAndStrideOpInterface>(link).getMixedOffsets(),
              isZeroInteger));
}

/// Makes `op` do the work of `link`, which defines its source, as well.
static LogicalResult fuse(Rewrite &rewrite, Operation *link, Operation *op) {
  if (isa<ReinterpretCastOp>(op) && keepsStart(link)) {
    rewrite.setOperand(op->getOpOperand(0), link->getOperand(0));
    rewrite.reprint(op);
    return success();
  }
  if (link->getName() != op->getName())
    return failure();

  NamedAttrList attributes(op->getAttrDictionary());
  if (auto transpose = dyn_cast<TransposeOp>(op)) {
    attributes.set(transpose.getPermutationAttrName(),
                   AffineMapAttr::get(transpose.getPermutation().compose(
                       cast<TransposeOp>(link).getPermutation())));
  } else if (arePackedReshapes(link, op)) {
    auto getGroups = [](Operation *reshape) {
      auto expand = dyn_cast<ExpandShapeOp>(reshape);
      return expand ? expand.getReassociationIndices()
                    : cast<CollapseShapeOp>(reshape).getReassociationIndices();
    };
    bool expands = isa<ExpandShapeOp>(op);
    auto groups = composeReassociationIndices(getGroups(expands ? op : link),
                                              getGroups(expands ? link : op),
                                              op->getContext());
    if (!groups)
      return failure();
    Builder builder(op);
    attributes.set(getReassociationAttrName(),
                   getReassociationIndicesAttribute(builder, *groups));
  } else {
    return failure();
  }
  auto operands = llvm::to_vector_of<ValueRef>(op->getOperands());
  operands[0] = link->getOperand(0);
  rewrite.replace(op, operands,
                  [kind = op->getName(), type = op->getResult(0).getType(),
                   attributes](OpBuilder &b, Location loc, ValueRange values) {
                    return b.create(loc, kind.getIdentifier(), values, type,
                                    attributes);
                  });
  return success();
}

static void checkView(RuleContext &context, Operation *op,
                      DenseSet<Operation *> &handled) {
  Value result = op->getResult(0);
  Type type = result.getType();
  Operation *link = op->getOperand(0).getDefiningOp();
  bool linkGoes = canGo(link) && link->hasOneUse();
  Fix fix{.keepsBehavior = true};
  std::string message;
  bool isRemoved = false;
  if (Value equal = findEqualValue(op);
      equal && equal != result && isSafeCast(equal.getType(), type)) {
    std::string name = context.quote(equal);
    message = context.quote(result) + " is the same view as " + name;
    isRemoved = equal.getType() == type;
    linkGoes &= equal != op->getOperand(0);
    if (isRemoved) {
      fix.title = "use " + name + " and remove the view";
      fix.rewrite.replaceUses(result, equal);
      fix.rewrite.erase(op);
    } else {
      fix.title = "cast " + name + " instead";
      fix.rewrite.replace(op, {equal},
                          [type](OpBuilder &b, Location loc, ValueRange v) {
                            return CastOp::create(b, loc, type, v[0]);
                          });
    }
  } else if (linkGoes && link != op && succeeded(fuse(fix.rewrite, link, op))) {
    std::string name = context.quote(link->getOperand(0));
    message = "the views from " + name + " to " + context.quote(result) +
              " can be one view";
    fix.title = "take the view of " + name + " directly";
  } else {
    return;
  }
  fix.assume(findDoubtfulLayout(result));
  handled.insert(op);
  if (linkGoes) {
    fix.rewrite.erase(link);
    handled.insert(link);
  }
  Report &report = context.report(kRedundantCast, op, message);
  report.severity = Severity::Hint;
  report.unnecessary = isRemoved;
  report.fix = std::make_shared<Fix>(std::move(fix));
}

void bufferlens::checkRedundantViews(RuleContext &context,
                                     DenseSet<Operation *> &handled) {
  SmallVector<Operation *> views;
  context.walk([&](Operation *op) {
    if (isa<SubViewOp, ReinterpretCastOp, CollapseShapeOp, ExpandShapeOp,
            TransposeOp, ViewOp, AssumeAlignmentOp>(op) &&
        canGo(op))
      views.push_back(op);
  });
  for (Operation *op : llvm::reverse(views))
    if (!handled.contains(op))
      checkView(context, op, handled);
}
