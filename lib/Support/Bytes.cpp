#include "Support/Bytes.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;

static std::optional<uint64_t> getElementBytes(Type type) {
  if (type.isIndex())
    return 8;
  if (type.isIntOrFloat())
    return llvm::PowerOf2Ceil(
        llvm::divideCeil(type.getIntOrFloatBitWidth(), 8));
  if (auto complex = dyn_cast<ComplexType>(type))
    return getStaticBytes(VectorType::get(2, complex.getElementType()));
  auto vector = dyn_cast<VectorType>(type);
  return vector && !vector.isScalable() ? getStaticBytes(vector) : std::nullopt;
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
