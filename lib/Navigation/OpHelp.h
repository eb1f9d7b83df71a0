// What an op's definition tells someone who reads or writes the op.
#pragma once

#include "Syntax/Outline.h"
#include "Syntax/SyntaxTree.h"
#include "TableGen/OpDefinition.h"

namespace bufferlens {

/// The op that a cursor is in, or has just left on the same line.
struct OpAtCursor {
  /// Its regions are empty.
  Statement statement;
  /// What its name may stand for, the likeliest first. There are several if it
  /// leaves out the dialect.
  std::vector<std::string> names;
};

std::optional<OpAtCursor> findOpAtCursor(const Outline &outline, size_t offset);

/// In Markdown: the summary, syntax, fields, effects and description. A brief
/// one has only the syntax and the description's first paragraph.
std::string documentOp(const OpDefinition &op, bool isBrief = false);

struct Signature {
  struct Parameter {
    /// In the label.
    Span span;
    /// Plain text.
    std::string documentation;
  };

  std::string label;
  std::vector<Parameter> parameters;
  std::optional<unsigned> active;
};

Signature getSignature(const OpDefinition &op, StringRef text,
                       const Statement &statement, size_t offset);

} // namespace bufferlens
