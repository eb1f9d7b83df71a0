// An op's `assemblyFormat` as a tree.
#pragma once

#include "TableGen/OpDefinition.h"

namespace bufferlens {

struct FormatElement {
  enum Kind : uint8_t {
    /// A keyword or punctuation.
    Literal,
    /// `$name`
    Field,
    /// `operands`, `results`, `regions` or `successors`
    AllFields,
    /// `type(...)` of its one child.
    Types,
    /// `functional-type(...)`, with two `Types`.
    FunctionType,
    /// `attr-dict`, or `attr-dict-with-keyword` if it has a text.
    Attributes,
    /// `prop-dict`
    Properties,
    Sequence,
    /// `(...)?` or `(...):(...)?`, with one or two sequences.
    Optional,
    /// `oilist(...)`, with a sequence for each clause.
    AnyOrder,
    /// `custom<text>(...)`, with what its C++ reads.
    Custom
  };

  Kind kind = Sequence;
  std::string text;
  /// The index of a `Field`, or the `OpField::Kind` of `AllFields`.
  unsigned field = 0;
  std::vector<FormatElement> children;
};

/// A sequence. Absent if the op has no format, or one that is not understood.
std::optional<FormatElement> parseFormat(const OpDefinition &op);

} // namespace bufferlens
