// Comments that say which findings are wanted.
#pragma once

#include "Support/Finding.h"

namespace bufferlens {

inline constexpr llvm::StringLiteral kIgnoreFileMarker =
    "bufferlens-ignore-file:";

/// The rules that a comment lists after `marker`.
SmallVector<StringRef> readIgnoredRules(StringRef comment, StringRef marker);

/// The `// bufferlens-ignore:` comments of a stretch of text.
class IgnoreComments {
public:
  IgnoreComments(StringRef text, Span span);

  /// `op` runs from where the finding starts to the end of the op's own text,
  /// which stops at its first region.
  bool silences(StringRef rule, Span op) const;

private:
  struct Comment {
    /// The line that it speaks of.
    Span line;
    SmallVector<StringRef> rules;
  };
  std::vector<Comment> comments;
};

} // namespace bufferlens
