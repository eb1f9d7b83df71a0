#include "Rules/Casts/Reinterpret.h"

#include "llvm/ADT/SetVector.h"

using namespace bufferlens;
using memref::ReinterpretCastOp;

bool bufferlens::hasSoundOperands(ReinterpretCastOp op) {
  const auto &given = op.getProperties();
  if (op->getNumResults() != 1 || op->getNumRegions() ||
      op->getNumSuccessors() || !given.static_offsets || !given.static_sizes ||
      !given.static_strides)
    return false;
  auto countDynamic = [](ArrayRef<int64_t> numbers) {
    return static_cast<int32_t>(llvm::count_if(numbers, ShapedType::isDynamic));
  };
  std::array<int32_t, 4> segments = {1, countDynamic(op.getStaticOffsets()),
                                     countDynamic(op.getStaticSizes()),
                                     countDynamic(op.getStaticStrides())};
  auto isNegative = [](int64_t n) { return n < 0 && ShapedType::isStatic(n); };
  return given.operandSegmentSizes == segments &&
         llvm::sum_of(segments) == static_cast<int32_t>(op->getNumOperands()) &&
         op.getStaticOffsets().size() == 1 &&
         op.getStaticSizes().size() == op.getStaticStrides().size() &&
         llvm::none_of(op.getStaticSizes(), isNegative) &&
         llvm::none_of(op.getStaticOffsets(), isNegative) &&
         isa<BaseMemRefType>(op->getOperand(0).getType()) &&
         llvm::all_of(op->getOperands().drop_front().getTypes(),
                      llvm::IsaPred<IndexType>) &&
         isa<MemRefType>(op->getResult(0).getType());
}

MemRefType bufferlens::inferResultType(ReinterpretCastOp op, int64_t offset) {
  BaseMemRefType source = op.getSource().getType();
  ArrayRef<int64_t> strides = op.getStaticStrides();
  auto withLayout = [&](MemRefLayoutAttrInterface layout) {
    return MemRefType::get(op.getStaticSizes(), source.getElementType(), layout,
                           source.getMemorySpace());
  };
  // With a dynamic stride, the identity layout would claim contiguity.
  MemRefType plain = withLayout({});
  if (offset == 0 && ShapedType::isStaticShape(strides) &&
      llvm::equal(plain.getStridesAndOffset().first, strides))
    return plain;
  return withLayout(StridedLayoutAttr::get(op.getContext(), offset, strides));
}

/// True for a plain access, whose other types do not follow from the buffer's
/// sizes and layout.
static bool takesAnyLayout(Operation *user) {
  StringRef dialect = user->getName().getDialectNamespace();
  auto store = dyn_cast<memref::StoreOp>(user);
  return user->isRegistered() && !user->getNumRegions() &&
         llvm::is_contained({"memref", "affine", "vector"}, dialect) &&
         !user->hasTrait<OpTrait::IsTerminator>() &&
         !(store && isa<BaseMemRefType>(store.getValue().getType())) &&
         llvm::none_of(user->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
}

SmallVector<OpOperand *> bufferlens::retype(Rewrite &rewrite,
                                            ReinterpretCastOp op,
                                            int64_t offset,
                                            ArrayRef<ValueRef> dynamicOffset) {
  SmallVector<ValueRef> operands = {op.getSource()};
  operands.append(dynamicOffset.begin(), dynamicOffset.end());
  llvm::append_range(operands, op.getSizes());
  llvm::append_range(operands, op.getStrides());
  rewrite.replace(
      op, operands,
      [type = inferResultType(op, offset), offset, sizes = op.getStaticSizes(),
       strides = op.getStaticStrides(), numOffsets = dynamicOffset.size(),
       numSizes = op.getSizes().size(),
       tags = op->getDiscardableAttrDictionary()](OpBuilder &b, Location loc,
                                                  ValueRange values) {
        auto created = ReinterpretCastOp::create(
            b, loc, type, values[0], values.slice(1, numOffsets),
            values.slice(1 + numOffsets, numSizes),
            values.drop_front(1 + numOffsets + numSizes),
            ArrayRef<int64_t>(offset), sizes, strides);
        created->setDiscardableAttrs(tags);
        return created.getOperation();
      });

  SmallVector<OpOperand *> stuck;
  llvm::SetVector<Operation *> adaptable;
  for (OpOperand &use : op->getUses()) {
    if (takesAnyLayout(use.getOwner()))
      adaptable.insert(use.getOwner());
    else
      stuck.push_back(&use);
  }
  for (Operation *user : adaptable)
    rewrite.reprint(user);
  return stuck;
}
