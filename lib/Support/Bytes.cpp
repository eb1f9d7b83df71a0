#include "Support/Bytes.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;

/// The distance between two elements of this type in a buffer.
static std::optional<uint64_t> getElementBytes(Type type) {
  // `DataLayout` aborts on a type that it does not know.
  if (type.isIntOrIndexOrFloat())
    return llvm::PowerOf2Ceil(DataLayout().getTypeSize(type));
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * *getElementBytes(complex.getElementType());
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || vector.isScalable() ||
      !vector.getElementType().isIntOrIndexOrFloat())
    return std::nullopt;
  if (vector.getRank() == 0)
    return getElementBytes(vector.getElementType());
  // It counts in bits, and does not look out for overflow.
  uint64_t count = 1;
  for (int64_t size : vector.getShape())
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  if (count > UINT32_MAX)
    return std::nullopt;
  // Each row is aligned to its size.
  int64_t length = vector.getShape().back();
  return count / length *
         llvm::PowerOf2Ceil(DataLayout().getTypeSize(
             VectorType::get(length, vector.getElementType())));
}

/// The size with each dynamic dimension counted as 1.
static std::optional<uint64_t> getStaticFactor(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return std::nullopt;
  std::optional<uint64_t> bytes = getElementBytes(shaped.getElementType());
  if (shaped.hasRank())
    for (int64_t size : shaped.getShape())
      if (bytes && ShapedType::isStatic(size))
        bytes = llvm::checkedMulUnsigned<uint64_t>(*bytes, size);
  return bytes;
}

std::optional<uint64_t> bufferlens::getStaticBytes(Type type) {
  if (isa<VectorType>(type))
    return getElementBytes(type);
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && shaped.hasStaticShape() ? getStaticFactor(type)
                                           : std::nullopt;
}

std::string bufferlens::formatBytes(uint64_t bytes) {
  static constexpr std::array kUnits = {"B",   "KiB", "MiB", "GiB",
                                        "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  size_t unit = 0;
  // What would round up to 1024 belongs to the next unit.
  for (; amount >= 1023.95; ++unit)
    amount /= 1024;
  std::string digits = llvm::formatv("{0:F1}", amount);
  StringRef shown = digits;
  shown.consume_back(".0");
  return (shown + " " + kUnits[unit]).str();
}

std::string bufferlens::formatSize(Type type) {
  std::optional<uint64_t> factor = getStaticFactor(type);
  if (!factor)
    return "unknown size";
  return (getStaticBytes(type) ? "" : "? × ") + formatBytes(*factor);
}
