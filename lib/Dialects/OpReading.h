// Which field of its definition each value of an op is, and what type it has.
#pragma once

#include "Dialects/FormatMatch.h"

namespace bufferlens {

struct OpReading {
  struct Value {
    /// Absent if the text does not tell.
    std::optional<unsigned> field;
    /// As it is written, or follows from a trait. Empty if it is not known.
    std::string type;
    /// Of an operand.
    Span name;
  };

  /// In the order of the text.
  std::vector<Value> operands;
  std::vector<Value> results;
  /// What `sym_name` is given.
  std::optional<Span> symbol;
  /// Says that two numbers differ, such as those of operands and their types.
  std::string miscount;
};

/// The match must fit.
OpReading readOp(const OpDefinition &op, const FormatElement &format,
                 const FormatMatch &match, StringRef text, size_t numResults);

/// The field of each of `count` operands or results; absent for all if several
/// fields are variadic, or if the count cannot be right.
std::vector<std::optional<unsigned>>
distribute(const OpDefinition &op, OpField::Kind kind, size_t count);

} // namespace bufferlens
