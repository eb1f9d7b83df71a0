#include "Buffers/Accesses.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include "Buffers/Views.h"

using namespace bufferlens;

static constexpr int64_t kDynamic = ShapedType::kDynamic;

namespace {
/// The indices that an op with explicit ones touches.
struct Box {
  SmallVector<IndexRange> ranges;
  bool isMasked = false;
};
} // namespace

static int64_t toNumber(OpFoldResult value) {
  return getConstantIntValue(value).value_or(kDynamic);
}

static Box boxAt(ValueRange indices) {
  Box box;
  for (Value index : indices)
    box.ranges.push_back({toNumber(index), 1});
  return box;
}

static Box boxAt(AffineMap map, ValueRange operands) {
  SmallVector<Attribute> constants(operands.size());
  for (auto [operand, constant] : llvm::zip(operands, constants))
    matchPattern(operand, m_Constant(&constant));
  AffineMap folded = map.partialConstantFold(constants);
  Box box;
  for (AffineExpr index : folded.getResults()) {
    auto constant = dyn_cast<AffineConstantExpr>(index);
    box.ranges.push_back({constant ? constant.getValue() : kDynamic, 1});
  }
  return box;
}

/// Whether each lane is one element. Lanes of less than a byte are packed in
/// memory, and elements are not.
static bool matchesLanes(VectorType vector, ShapedType shaped) {
  Type element = shaped.getElementType();
  return !vector.isScalable() && vector.getElementType() == element &&
         (isa<TensorType>(shaped) || !element.isIntOrFloat() ||
          (element.getIntOrFloatBitWidth() >= 8 &&
           llvm::isPowerOf2_32(element.getIntOrFloatBitWidth())));
}

/// A vector that runs along the last dimensions. It may run on into the next
/// row, so the box is known only if it fits.
static std::optional<Box> withVector(Box box, VectorType vector,
                                     ShapedType buffer, bool isMasked) {
  if (buffer.getElementType() == vector)
    return box;
  if (!matchesLanes(vector, buffer) || vector.getRank() > buffer.getRank())
    return std::nullopt;
  for (auto [range, count, size] :
       llvm::zip(llvm::reverse(box.ranges), llvm::reverse(vector.getShape()),
                 llvm::reverse(buffer.getShape()))) {
    if (range.first < 0 || size == kDynamic || count > size - range.first)
      return std::nullopt;
    range.count = count;
  }
  box.isMasked = isMasked;
  return box;
}

static std::optional<Box> findTransferBox(VectorTransferOpInterface transfer) {
  ShapedType type = transfer.getShapedType();
  if (!matchesLanes(transfer.getVectorType(), type))
    return std::nullopt;
  Box box = boxAt(transfer.getIndices());
  box.isMasked = transfer.getMask() ||
                 isa<vector::MaskOp>(transfer.getOperation()->getParentOp());
  for (auto [range, count, size] : llvm::zip(
           box.ranges, transfer.getTransferChunkAccessed(), type.getShape())) {
    // Lanes past the end are left out.
    bool isKnown = range.first >= 0 && size != kDynamic;
    range.count =
        isKnown ? std::clamp<int64_t>(size - range.first, 0, count) : count;
    box.isMasked |= !isKnown;
  }
  return box;
}

static std::optional<Box> findBox(OpOperand &operand) {
  auto type = dyn_cast<ShapedType>(operand.get().getType());
  auto ifOn = [&](Value base, auto box) -> std::optional<Box> {
    return base == operand.get() ? std::optional<Box>(box) : std::nullopt;
  };
  return TypeSwitch<Operation *, std::optional<Box>>(operand.getOwner())
      .Case<memref::LoadOp, memref::StoreOp>(
          [&](auto op) { return ifOn(op.getMemref(), boxAt(op.getIndices())); })
      .Case<affine::AffineLoadOp, affine::AffineStoreOp>([&](auto op) {
        return ifOn(op.getMemref(), boxAt(op.getMap(), op.getMapOperands()));
      })
      .Case<affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(
          [&](auto op) {
            return withVector(boxAt(op.getMap(), op.getMapOperands()),
                              op.getVectorType(), type, /*isMasked=*/false);
          })
      .Case<vector::LoadOp, vector::StoreOp>([&](auto op) {
        return withVector(boxAt(op.getIndices()), op.getVectorType(), type,
                          /*isMasked=*/false);
      })
      .Case<vector::MaskedLoadOp, vector::MaskedStoreOp>([&](auto op) {
        return withVector(boxAt(op.getIndices()), op.getVectorType(), type,
                          /*isMasked=*/true);
      })
      .Case([&](VectorTransferOpInterface op) { return findTransferBox(op); })
      .Case([](tensor::ExtractOp op) { return boxAt(op.getIndices()); })
      .Case([&](tensor::InsertOp op) {
        return ifOn(op.getDest(), boxAt(op.getIndices()));
      })
      .Case([&](tensor::InsertSliceOp op) -> std::optional<Box> {
        if (&operand != &op.getDestMutable())
          return std::nullopt;
        Box box;
        for (auto [first, count, step] :
             llvm::zip(op.getMixedOffsets(), op.getMixedSizes(),
                       op.getMixedStrides()))
          box.ranges.push_back(
              {toNumber(first), toNumber(count), toNumber(step)});
        return box;
      })
      .Default(std::nullopt);
}

/// Each dimension must have a loop of its own, or a size of 1, and no other
/// loop may be empty.
static bool isTraversed(linalg::LinalgOp op, OpOperand &operand) {
  AffineMap map = op.getMatchingIndexingMap(&operand);
  llvm::SmallBitVector isUsed(map.getNumDims());
  for (auto [index, size] :
       llvm::zip(map.getResults(), op.getShape(&operand))) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (loop && !isUsed[loop.getPosition()])
      isUsed.set(loop.getPosition());
    else if (size != 1)
      return false;
  }
  if (isUsed.all())
    return true;
  for (auto [loop, count] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!isUsed[loop] && count <= 0)
      return false;
  return true;
}

static bool isWholeOperandOp(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return isTraversed(structured, operand);
  return isa<memref::CopyOp, bufferization::CloneOp,
             bufferization::MaterializeInDestinationOp>(op);
}

Access bufferlens::getAccess(OpOperand &operand, const Elements &shown) {
  if (std::optional<Box> box = findBox(operand))
    return {shown.slice(box->ranges), !box->isMasked};
  if (isa<linalg::LinalgOp>(operand.getOwner()) || isWholeOperandOp(operand))
    return {shown, isWholeOperandOp(operand)};
  return {};
}

/// Null if the op has the event's value in several places that differ.
static OpOperand *findOperand(const Event &event) {
  auto destinationStyle = dyn_cast<DestinationStyleOpInterface>(event.op);
  OpOperand *found = nullptr;
  for (OpOperand &operand : event.op->getOpOperands()) {
    if (operand.get() != event.value ||
        (event.action == Action::Write && destinationStyle &&
         destinationStyle.getNumDpsInits() != 0 &&
         !destinationStyle.isDpsInit(&operand)))
      continue;
    if (found && isWholeOperandOp(*found) != isWholeOperandOp(operand))
      return nullptr;
    found = &operand;
  }
  return found;
}

Access bufferlens::getAccess(const Event &event) {
  OpOperand *operand = event.value ? findOperand(event) : nullptr;
  Access access = operand ? getAccess(*operand, *event.shown) : Access();
  access.isExact &= event.isDefinite;
  return access;
}

bool bufferlens::accessesInBody(const Trace &trace, Operation *op) {
  return op
      ->walk([&](Operation *inner) {
        return inner != op && !trace.getEvents(inner).empty()
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

bool bufferlens::overwrites(const Trace &trace, const Event &later,
                            const Event &earlier) {
  assert(later.action == Action::Write && later.buffer == earlier.buffer);
  Access written = getAccess(later);
  if (!written.isExact || accessesInBody(trace, later.op))
    return false;
  // A view of an argument may reach past it.
  if (written.elements.extent == Extent::Whole &&
      trace.buffers[later.buffer].isLocal())
    return true;
  return written.elements.contains(getAccess(earlier).elements) ||
         (isSameView(later.value, earlier.value) &&
          isa<linalg::LinalgOp, memref::CopyOp>(earlier.op) &&
          touchesAll(*findOperand(later)));
}

bool bufferlens::touchesAll(OpOperand &operand) {
  Access access = getAccess(operand, Elements::allOf(operand.get().getType()));
  return access.isExact && access.elements.extent == Extent::Whole;
}

bool bufferlens::overwritesAll(OpOperand &operand) {
  Operation *op = operand.getOwner();
  bool onlyWrites =
      TypeSwitch<Operation *, bool>(op)
          .Case([&](linalg::LinalgOp structured) {
            return structured.isDpsInit(&operand) && !readsUndeclaredInit(op) &&
                   !structured.payloadUsesValueFromOperand(&operand);
          })
          .Case([&](memref::CopyOp copy) {
            return &operand == &copy.getTargetMutable();
          })
          .Case([&](DestinationStyleOpInterface destinationStyle) {
            return destinationStyle.isDpsInit(&operand);
          })
          .Default([](Operation *other) {
            return isa<memref::StoreOp, affine::AffineStoreOp, vector::StoreOp,
                       affine::AffineVectorStoreOp>(other);
          });
  return onlyWrites && touchesAll(operand);
}

bool bufferlens::reliesOnAlignment(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (isa<memref::ViewOp, vector::TypeCastOp>(op))
    return true;
  auto promised = op->getAttrOfType<IntegerAttr>("alignment");
  Type element = cast<ShapedType>(operand.get().getType()).getElementType();
  return promised && !isa<memref::ReallocOp>(op) &&
         (!element.isIntOrFloat() ||
          promised.getValue().ugt(element.getIntOrFloatBitWidth() / 8));
}

bool bufferlens::mayCrossRows(OpOperand &operand) {
  return isa<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp,
             vector::MaskedStoreOp, affine::AffineVectorLoadOp,
             affine::AffineVectorStoreOp>(operand.getOwner()) &&
         cast<ShapedType>(operand.get().getType()).getRank() > 1 &&
         !findBox(operand);
}

bool bufferlens::isPlainWrite(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.hasPureBufferSemantics() &&
           llvm::all_of(*structured.getBlock(), [](Operation &inner) {
             return isMemoryEffectFree(&inner);
           });
  return isa<memref::CopyOp, memref::StoreOp, affine::AffineStoreOp,
             affine::AffineVectorStoreOp, vector::StoreOp,
             vector::MaskedStoreOp, vector::TransferWriteOp>(op) &&
         op->getNumResults() == 0 && !isa<vector::MaskOp>(op->getParentOp());
}

Value bufferlens::matchFill(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !isModelled(op) || structured.getNumDpsInits() != 1 ||
      !llvm::hasSingleElement(*structured.getBlock()) ||
      !isa<MemRefType>(op->getOperands().back().getType()) ||
      llvm::any_of(op->getOperands().drop_back().getTypes(),
                   llvm::IsaPred<ShapedType>) ||
      !overwritesAll(op->getOpOperands().back()))
    return nullptr;
  Value value = structured.getBlock()->back().getOperand(0);
  return value.getParentBlock() == structured.getBlock()
             ? op->getOperand(cast<BlockArgument>(value).getArgNumber())
             : value;
}

std::optional<CopyOperands> bufferlens::matchCopy(Operation *op) {
  auto structured = dyn_cast<linalg::CopyOp>(op);
  // A `linalg.copy` may also convert, or broadcast a scalar.
  bool isCopy = isa<memref::CopyOp>(op) ||
                (structured && structured.hasPureBufferSemantics() &&
                 isa<MemRefType>(op->getOperand(0).getType()) &&
                 getElementTypeOrSelf(op->getOperand(0)) ==
                     getElementTypeOrSelf(op->getOperand(1)));
  if (!isCopy)
    return std::nullopt;
  return CopyOperands{&op->getOpOperand(0), &op->getOpOperand(1)};
}

bool bufferlens::copiesBuffer(Operation *op) {
  return matchCopy(op) || isa<bufferization::CloneOp>(op) ||
         op->getName().getStringRef() == "gpu.memcpy";
}
