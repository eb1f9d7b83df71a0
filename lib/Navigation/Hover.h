// What to say about the value, block or op under the cursor.
#pragma once

#include "Parse/ParsedUnit.h"

namespace bufferlens {

/// Longer code in a hover is cut.
inline constexpr size_t kMaxHoverCode = 4000;

struct Hover {
  Span span;
  std::string markdown;
  /// Null unless the cursor is on a value.
  Value value;
};

/// On a symbol's definition it describes the op that defines it.
std::optional<Hover> findHover(const ParsedUnit &unit, size_t offset);

/// As a block of code, cut to `kMaxHoverCode`.
std::string showCode(StringRef code);

} // namespace bufferlens
