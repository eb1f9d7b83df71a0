// The indices at which an op accesses or slices a buffer or a tensor, as they
// are computed. Accesses.h knows only those that are constants.
#pragma once

#include "Buffers/Iteration.h"

namespace bufferlens {

/// Indices along one dimension.
struct IndexSpan {
  Number getLast() const { return first + (count - 1) * step; }

  Number first;
  Number count = 1;
  int64_t step = 1;
};

class Indexing {
public:
  /// None if the op has no indices, or they are not understood.
  static std::optional<Indexing> of(Operation *op);

  ShapedType getType() const { return cast<ShapedType>(base.getType()); }
  IndexSpan getSpan(unsigned dimension, Iteration &iteration) const;
  /// Whether lanes past the end of the dimension are left out.
  bool isClipped(unsigned dimension) const {
    return llvm::is_contained(clipped, dimension);
  }

  Value base;
  /// Any lane may be left out.
  bool isMasked = false;
  /// A vector that does not fit in its row goes on in the next.
  bool runsOn = false;

private:
  bool setVector(VectorType vector);

  AffineMap map;
  /// The operands of the map, if there is one.
  ValueRange indices;
  /// Empty unless the op takes a slice.
  SmallVector<OpFoldResult, 0> offsets, sizes, strides;
  /// For each dimension, or empty for one element.
  SmallVector<int64_t, 4> lanes;
  SmallVector<unsigned, 2> clipped;
};

} // namespace bufferlens
