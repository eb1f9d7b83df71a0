// Reads the text of an op by its `assemblyFormat`, token by token.
//
// MLIR's generated parser never goes back, and knows each attribute's C++. This
// one backtracks, and takes any attribute where one may stand, so it accepts
// all that the real parser does, and a little more. A `custom<...>` may read
// any tokens; what the rest of the text means is then known only if every way
// to read it agrees.
#pragma once

#include "Syntax/SyntaxTree.h"
#include "TableGen/Format.h"

namespace bufferlens {

struct FormatMatch {
  enum Verdict : uint8_t { Fits, DoesNotFit, Unknown };

  /// A value, a type or an attribute in the text.
  struct Binding {
    /// A `Field`, `AllFields` or `Types`; or a `Custom` that reads several.
    const FormatElement *element = nullptr;
    Span span;
    /// What follows the ':' in an attribute.
    Span type;

    bool operator==(const Binding &) const = default;
  };

  /// Something that could have come next where reading got furthest.
  struct Expectation {
    const FormatElement *element = nullptr;
    /// If empty, what the element stands for.
    StringRef literal;
  };

  Verdict verdict = Unknown;
  /// In the order of the text. Empty unless it fits.
  std::vector<Binding> bindings;
  /// The token that reading did not get past; `End` if there was none left.
  Token furthest;
  std::vector<Expectation> expected;
};

FormatMatch matchFormat(const OpDefinition &op, const FormatElement &format,
                        StringRef text, const Statement &statement);

/// Reads only the tokens that end by `end`, to find what is expected there.
FormatMatch matchFormatUpTo(const OpDefinition &op, const FormatElement &format,
                            StringRef text, const Statement &statement,
                            size_t end);

/// Such as "'into' or a type".
std::string describeExpected(const OpDefinition &op, const FormatMatch &match);

} // namespace bufferlens
