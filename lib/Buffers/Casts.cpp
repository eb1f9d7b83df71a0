#include "Buffers/Casts.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;

bool bufferlens::isPureCast(Operation *op) {
  if (!op->isRegistered() || op->getNumRegions() || !op->getNumOperands() ||
      !op->getNumResults())
    return false;
  // Many casts, such as `vector.shape_cast`, do not declare the interface.
  StringRef name = op->getName().getStringRef();
  if (!isa<CastOpInterface>(op) &&
      (!name.ends_with("cast") || name.ends_with("broadcast")))
    return false;
  // Between a tensor and a buffer, the result depends on memory's contents.
  auto mentions = [&](auto isKind) {
    return llvm::any_of(op->getOperandTypes(), isKind) ||
           llvm::any_of(op->getResultTypes(), isKind);
  };
  if (mentions(llvm::IsaPred<TensorType>) &&
      mentions(llvm::IsaPred<BaseMemRefType>))
    return false;
  return isMemoryEffectFree(op);
}

bool bufferlens::isShapeCast(Operation *op) {
  return isa_and_present<memref::CastOp, tensor::CastOp>(op);
}

ShapeFacts::ShapeFacts(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !shaped.hasRank())
    return;
  rank = shaped.getRank();
  numbers.assign(shaped.getShape().begin(), shaped.getShape().end());
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  auto memref = dyn_cast<MemRefType>(type);
  if (memref && succeeded(memref.getStridesAndOffset(strides, offset))) {
    numbers.append(strides);
    numbers.push_back(offset);
  }
  numbers.resize(2 * *rank + 1, ShapedType::kDynamic);
}

std::optional<ShapeFacts::Conflict>
ShapeFacts::findConflict(const ShapeFacts &other) const {
  if (!rank || !other.rank)
    return std::nullopt;
  if (rank != other.rank)
    return Conflict{"rank", *rank, *other.rank};
  for (int64_t i = 0; i <= 2 * *rank; ++i) {
    int64_t ours = numbers[i], theirs = other.numbers[i];
    if (ours == theirs || ShapedType::isDynamic(ours) ||
        ShapedType::isDynamic(theirs))
      continue;
    if (i == 2 * *rank)
      return Conflict{"offset", ours, theirs};
    int64_t dim = i % *rank;
    // Nothing ever steps along a dimension of size 1.
    if (i >= *rank && (numbers[dim] == 1 || other.numbers[dim] == 1))
      continue;
    return Conflict{llvm::formatv("{0} in dimension {1}",
                                  i < *rank ? "size" : "stride", dim),
                    ours, theirs};
  }
  return std::nullopt;
}

void ShapeFacts::add(const ShapeFacts &other) {
  if (!rank)
    *this = other;
  if (rank != other.rank)
    return;
  for (auto [ours, theirs] : llvm::zip_equal(numbers, other.numbers))
    if (ShapedType::isDynamic(ours))
      ours = theirs;
}

bool ShapeFacts::implies(const ShapeFacts &other) const {
  if (!other.rank)
    return true;
  return rank == other.rank &&
         llvm::equal(numbers, other.numbers, [](int64_t ours, int64_t theirs) {
           return ours == theirs || ShapedType::isDynamic(theirs);
         });
}

std::string bufferlens::quoteType(Type type) {
  return llvm::formatv("'{0}'", type);
}
