// Edits that add and remove whole ops as a person would: line by line where
// the op has its lines to itself, and without losing a comment.
#pragma once

#include "Support/Text.h"

namespace bufferlens {

/// The comment that follows `op` on its last line, if nothing else does.
std::optional<Span> findTrailingComment(StringRef text, Span op);

/// Whether only blanks stand before `op`, and at most a comment after it.
bool ownsLines(StringRef text, Span op);

/// Removes the text of ops that follow one another. With `keepsComments`, each
/// comment in or after them gets a line of its own. With `keepsBlanks`, ops
/// that share a line with others leave the blanks around them.
TextEdit removeOps(StringRef text, Span ops, bool keepsComments,
                   bool keepsBlanks);

/// In these, lines of `op` end in "\n" and are indented relative to its first.
/// `comment` follows it, unless it comes to share a line.
TextEdit insertOpBefore(StringRef text, Span anchor, StringRef op,
                        StringRef comment = "");
TextEdit insertOpAfter(StringRef text, Span anchor, StringRef op,
                       StringRef comment = "");
/// `brace` is the offset of the '}' of a region that holds no op.
TextEdit insertOpInEmptyRegion(StringRef text, size_t brace, StringRef op);

/// The text of an op at `offset` in the form that the functions above take.
std::string unindent(StringRef text, size_t offset, StringRef op);

/// The type of an operand in the text of an op, from its name on, that is in
/// generic form or lists all operands as Linalg does: `ins(%a, %b : t1, t2)`.
std::optional<Span> findOperandType(StringRef text, Span op, unsigned operand);

/// The edit of the fewest tokens that makes `span` read as `replacement`.
TextEdit replaceTokens(StringRef text, Span span, StringRef replacement);

} // namespace bufferlens
