#include "Buffers/Indexing.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace bufferlens;

bool Indexing::setVector(VectorType vector) {
  if (getType().getElementType() == vector)
    return true;
  if (vector.isScalable() || vector.getRank() > getType().getRank())
    return false;
  lanes.assign(getType().getRank() - vector.getRank(), 1);
  llvm::append_range(lanes, vector.getShape());
  runsOn = getType().getRank() > 1;
  return true;
}

std::optional<Indexing> Indexing::of(Operation *op) {
  Indexing result;
  auto at = [&](Value base, ValueRange indices, AffineMap map = {}) {
    result.base = base;
    result.indices = indices;
    result.map = map;
    return true;
  };
  auto slice = [&](Value base, auto sliceOp) {
    result.base = base;
    llvm::append_range(result.offsets, sliceOp.getMixedOffsets());
    llvm::append_range(result.sizes, sliceOp.getMixedSizes());
    llvm::append_range(result.strides, sliceOp.getMixedStrides());
    return true;
  };
  auto transfer = [&](VectorTransferOpInterface access) {
    at(access.getBase(), access.getIndices());
    result.isMasked =
        access.getMask() || isa<vector::MaskOp>(op->getParentOp());
    llvm::append_range(result.lanes, access.getTransferChunkAccessed());
    for (auto [lane, index] :
         llvm::enumerate(access.getPermutationMap().getResults()))
      if (auto dim = dyn_cast<AffineDimExpr>(index);
          dim && !access.isDimInBounds(lane))
        result.clipped.push_back(dim.getPosition());
    return !access.getVectorType().isScalable() &&
           !isa<VectorType>(result.getType().getElementType());
  };
  bool isKnown =
      TypeSwitch<Operation *, bool>(op)
          .Case<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp,
                memref::GenericAtomicRMWOp>([&](auto access) {
            return at(access.getMemref(), access.getIndices());
          })
          .Case<affine::AffineLoadOp, affine::AffineStoreOp>([&](auto access) {
            return at(access.getMemref(), access.getMapOperands(),
                      access.getMap());
          })
          .Case<affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(
              [&](auto access) {
                return at(access.getMemref(), access.getMapOperands(),
                          access.getMap()) &&
                       result.setVector(access.getVectorType());
              })
          .Case<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp,
                vector::MaskedStoreOp>([&](auto access) {
            result.isMasked = !isa<vector::LoadOp, vector::StoreOp>(op);
            return at(access.getBase(), access.getIndices()) &&
                   result.setVector(access.getVectorType());
          })
          .Case<vector::TransferReadOp, vector::TransferWriteOp>(transfer)
          .Case([&](tensor::ExtractOp access) {
            return at(access.getTensor(), access.getIndices());
          })
          .Case([&](tensor::InsertOp access) {
            return at(access.getDest(), access.getIndices());
          })
          .Case<memref::SubViewOp, tensor::ExtractSliceOp>(
              [&](auto view) { return slice(view.getSource(), view); })
          .Case<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
              [&](auto insert) { return slice(insert.getDest(), insert); })
          .Default(false);
  if (!isKnown || !result.getType().hasRank())
    return std::nullopt;
  return result;
}

IndexSpan Indexing::getSpan(unsigned dimension, Iteration &iteration) const {
  if (offsets.empty())
    return {
        map ? iteration.get(map.getResult(dimension), map.getNumDims(), indices)
            : iteration.get(indices[dimension]),
        lanes.empty() ? 1 : lanes[dimension]};
  std::optional<int64_t> step = getConstantIntValue(strides[dimension]);
  IndexSpan span{iteration.get(offsets[dimension]),
                 iteration.get(sizes[dimension]), step.value_or(1)};
  span.count.overflows |= !step && !span.count.is(1);
  return span;
}
