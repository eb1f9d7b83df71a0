#include "Rules/Casts/Reinterpret.h"
#include "Rules/Rule.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace bufferlens;
using memref::ReinterpretCastOp;

/// How many views are followed from one op, which keeps the rule linear.
static constexpr unsigned kMaxViews = 16;

namespace {
/// A view that does not start where its allocation does.
struct OffsetView {
  Value view;
  /// In elements; may be dynamic.
  int64_t offset;
};
} // namespace

/// A dynamic offset counts only where an op is seen to add it. In the type of
/// an argument it is a calling convention, and is nearly always zero.
static std::optional<OffsetView> findOffsetView(Value value) {
  for (unsigned step = 0; step < kMaxViews; ++step) {
    auto type = dyn_cast<MemRefType>(value.getType());
    int64_t offset = type && type.isStrided()
                         ? type.getStridesAndOffset().second
                         : ShapedType::kDynamic;
    if (offset == 0)
      return std::nullopt;
    if (ShapedType::isStatic(offset))
      return OffsetView{value, offset};

    if (auto cast = value.getDefiningOp<ReinterpretCastOp>()) {
      offset = getConstantIntValue(cast.getMixedOffsets()[0])
                   .value_or(ShapedType::kDynamic);
      return offset ? std::optional(OffsetView{value, offset}) : std::nullopt;
    }
    auto subview = value.getDefiningOp<memref::SubViewOp>();
    if (subview && !llvm::all_of(subview.getMixedOffsets(), isZeroInteger))
      return OffsetView{value, offset};
    auto view = value.getDefiningOp<ViewLikeOpInterface>();
    if (!view || !isa<BaseMemRefType>(view.getViewSource().getType()))
      return std::nullopt;
    value = view.getViewSource();
  }
  return std::nullopt;
}

/// True if the op is plainly meant to get back to the whole allocation.
static bool recoversAllocation(ReinterpretCastOp op, Value view) {
  auto needsOnlyBase =
      llvm::IsaPred<memref::DeallocOp, memref::ExtractAlignedPointerAsIndexOp>;
  if (!op->use_empty() && llvm::all_of(op->getUsers(), needsOnlyBase))
    return true;
  auto part = cast<ShapedType>(view.getType());
  return part.hasStaticShape() && op.getType().hasStaticShape() &&
         op.getType().getNumElements() > part.getNumElements();
}

static std::shared_ptr<Fix> countFromView(RuleContext &context,
                                          ReinterpretCastOp op, int64_t written,
                                          OffsetView source) {
  auto fix = std::make_shared<Fix>(
      Fix{"count from the start of " + context.quote(source.view)});
  fix->changes.push_back(op.getSource());
  int64_t offset = ShapedType::kDynamic;
  SmallVector<ValueRef, 1> dynamicOffset;
  if (ShapedType::isStatic(source.offset)) {
    std::optional<int64_t> sum = llvm::checkedAdd(source.offset, written);
    if (!sum)
      return nullptr;
    offset = *sum;
  } else if (written == 0) {
    ValueRef metadata = fix->rewrite.insert(
        Place::before(op), {source.view},
        [](OpBuilder &b, Location loc, ValueRange values) {
          return memref::ExtractStridedMetadataOp::create(b, loc, values[0]);
        },
        "metadata");
    dynamicOffset.push_back(metadata.getResult(1));
  } else {
    return nullptr;
  }
  // A cast back to the old type would claim the wrong offset again.
  return retype(fix->rewrite, op, offset, dynamicOffset).empty() ? fix
                                                                 : nullptr;
}

static void check(RuleContext &context) {
  context.walk([&](ReinterpretCastOp op) {
    // A computed offset may well include the view's.
    std::optional<int64_t> written =
        getConstantIntValue(op.getMixedOffsets()[0]);
    std::optional<OffsetView> source = findOffsetView(op.getSource());
    if (!written || !source || recoversAllocation(op, source->view))
      return;
    bool isKnown = ShapedType::isStatic(source->offset);
    if (isKnown && *written >= source->offset)
      return;

    Report &report = context.report(
        kDroppedOffset, op,
        context.quote(op.getResult()) + " drops the offset of " +
            context.quote(op.getSource()) + ": 'offset: [" + Twine(*written) +
            "]' counts from the start of the allocation, not of the view");
    report.note(source->view,
                context.quote(source->view) + " starts at " +
                    (isKnown ? "element " + std::to_string(source->offset)
                             : "a dynamic offset") +
                    " of its allocation");
    report.fix = countFromView(context, op, *written, *source);
  });
}

const Rule bufferlens::kDroppedOffset = {
    .name = "dropped-offset",
    .category = Category::Cast,
    .summary = "A `memref.reinterpret_cast` of an offset view counts from the "
               "allocation, not from the view.",
    .explanation = R"(
Unlike `memref.subview`, a `memref.reinterpret_cast` keeps only the base pointer
of its source. Reshaping a tile with `offset: [0]` therefore gives the first
elements of the whole allocation, whichever tile it was given.

The rule fires when the offset is a constant, and the source either starts
further in or was cut out at a dynamic offset. It is silent when the offset is
computed, when the source is an argument with a dynamic offset, and when the
result is larger than the view or is only freed.

The fix adds the view's offset, where every user can take the new type. It is
unsafe, since it changes which elements are accessed.
)",
    .example = R"(
func.func @second_half(%all: memref<8xf32>, %i: index) -> f32 {
  %half = memref.subview %all[4] [4] [1]
      : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %square = memref.reinterpret_cast %half to offset: [0], sizes: [2, 2], strides: [2, 1]
      : memref<4xf32, strided<[1], offset: 4>> to memref<2x2xf32>
  %x = memref.load %square[%i, %i] : memref<2x2xf32>
  return %x : f32
}
)",
    .check = check,
};
