// An op's format as it looks in MLIR, for people to read or fill in:
//
//   acme.scale %source into %target (by %factor)? : type(%source)
#pragma once

#include "Support/Text.h"
#include "TableGen/Format.h"

namespace bufferlens {

struct Form {
  /// Where a field or its types stand in the text.
  struct Part {
    const FormatElement *element = nullptr;
    Span span;
  };

  std::string text;
  std::vector<Part> parts;
};

/// From the op's name on, without its attribute dictionary.
Form showForm(const OpDefinition &op, const FormatElement &format);

/// What must follow the op's name, in LSP's snippet syntax.
std::string writeSnippet(const OpDefinition &op, const FormatElement &format);

/// Such as `%source`, `$predicate` or `^successor`.
std::string showField(const OpField &field);

} // namespace bufferlens
