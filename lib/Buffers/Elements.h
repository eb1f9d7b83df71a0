// Which elements of a buffer a value shows, or an op touches.
//
// Elements are numbered as they lie in memory, so that a set of them does not
// depend on the views that led to it. Here both %left and %evens are
// `{0 + 4i + j : i < 2, j < 2}`, which is disjoint from %right:
//
//   %a     = memref.alloc() : memref<2x4xf32>
//   %left  = memref.subview %a[0, 0] [2, 2] [1, 1]
//   %right = memref.subview %a[0, 2] [2, 2] [1, 1]
//   %pairs = memref.reinterpret_cast %a to sizes: [4, 2], strides: [2, 1]
//   %evens = memref.subview %pairs[0, 0] [2, 2] [2, 1]
//
// Every query answers "surely", and so is false where a number is dynamic.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Value.h"

#include <optional>

namespace bufferlens {

/// How much of its buffer a value shows.
enum class Extent : uint8_t { Whole, Unsure, Part };

/// Indices along one dimension. Any number may be `ShapedType::kDynamic`.
struct IndexRange {
  int64_t first = 0;
  int64_t count = ShapedType::kDynamic;
  int64_t step = 1;
};

class Elements {
public:
  /// Some elements of a buffer, perhaps repeated.
  Elements() = default;
  /// All those of a new buffer, an argument or a tensor of this type.
  static Elements allOf(Type type);

  /// Elements of which nothing is known but the type that shows them.
  static Elements someOf(Type type);

  /// What `view` shows, if this is what its source shows.
  Elements getView(Value view) const;
  /// The elements at these indices, given for each dimension.
  Elements slice(ArrayRef<IndexRange> ranges) const;

  /// Both must be of the same buffer.
  bool contains(const Elements &other) const;
  bool isDisjointFrom(const Elements &other) const;
  /// How many different elements there are, in the buffer's element type.
  std::optional<int64_t> count() const;

  bool operator==(const Elements &) const = default;

  Extent extent = Extent::Unsure;
  /// No two indices name one element, as they do with a stride of 0.
  bool isDistinct = false;
  /// They lie in row-major order from the aligned pointer on, without gaps.
  bool isPacked = false;
  /// The aligned pointer is still the buffer's. `memref.view` moves it.
  bool keepsBase = false;
  /// Each index names the element that it names in the buffer. Where numbers
  /// are dynamic, nothing else tells a buffer from its transpose.
  bool keepsIndices = false;

private:
  struct Dimension {
    int64_t size;
    int64_t stride;
    bool operator==(const Dimension &) const = default;
  };
  using Dimensions = SmallVector<Dimension, 4>;

  void setPackedShape(ArrayRef<int64_t> shape);
  void reshape(Value view);
  void reinterpret(Value view);
  void deriveExtent();
  bool hasDistinctStrides() const;
  std::optional<Dimensions> normalize() const;

  /// The element at indices `i` takes up `width` of the buffer's elements, from
  /// `offset + sum(i[d] * dimensions[d].stride)` on.
  int64_t offset = ShapedType::kDynamic;
  int64_t width = 1;
  Dimensions dimensions;
  /// The number of elements of a packed buffer.
  int64_t bufferSize = ShapedType::kDynamic;
  /// The numbering starts at the aligned pointer, as the offset of a
  /// `reinterpret_cast` does.
  bool startsAtBase = false;
};

/// Whether the op's type says that its result is packed, while its operands may
/// say otherwise. Ops would then disagree on which elements it shows.
bool mayContradictItsType(Operation *view);

} // namespace bufferlens
