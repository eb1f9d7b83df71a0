// Which elements an access touches over all iterations of the loops around it,
// and whether some writes leave any of them out.
#pragma once

#include "Buffers/Accesses.h"

namespace bufferlens {

struct Coverage {
  /// `shown` is what the operand shows of its buffer or tensor.
  static Coverage of(OpOperand &operand, const Elements &shown);

  enum Gap : uint8_t { NoneKnown, Part, All };
  /// How much of it surely lies in none of `writes`.
  Gap findGap(ArrayRef<Elements> writes) const;

  /// It touches no others.
  Elements elements;
  /// The number of indices in each dimension of `elements`, if it touches each
  /// of them, as long as no guard keeps an iteration out.
  std::optional<SmallVector<int64_t, 4>> exactShape;
};

} // namespace bufferlens
