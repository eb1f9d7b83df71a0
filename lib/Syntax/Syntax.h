// The ops of a text as a tree, guessed from layout and punctuation alone. It
// serves where MLIR's parser cannot: unknown dialects and broken text.
#pragma once

#include "Syntax/Lookahead.h"

#include "llvm/ADT/DenseSet.h"

namespace bufferlens {

struct Statement;

struct RegionSyntax {
  /// From '{' to '}', both included. If a brace is missing, it starts or
  /// ends where that belongs.
  Span span;
  /// Names in the op's head that nothing before defines, so it must.
  SmallVector<Span, 0> arguments;
  std::vector<Statement> statements;
  bool startsWithLabel = false;
  bool isOpened = true;
  bool isClosed = true;
};

/// An op or an alias.
struct Statement {
  Span span;
  OpHead head;
  bool isAlias = false;
  std::vector<RegionSyntax> regions;

  /// The tokens after the name that are in none of its regions.
  std::vector<Token> getOwnTokens(StringRef text) const;
};

struct Syntax {
  /// Statements also begin at each of `forcedStarts`.
  Syntax(StringRef text, const DenseSet<size_t> &forcedStarts);

  std::vector<Statement> statements;
  std::vector<Span> strayBraces;
};

/// The innermost statement that holds `offset`, or null.
const Statement *findStatement(ArrayRef<Statement> statements, size_t offset);

/// Visits outer statements first; the second argument is the parent, or null.
void walkStatements(
    ArrayRef<Statement> statements,
    function_ref<void(const Statement &, const Statement *)> visit,
    const Statement *parent = nullptr);

} // namespace bufferlens
