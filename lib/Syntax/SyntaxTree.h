// The ops of a text as a tree, read from punctuation and layout alone. It
// serves where MLIR's parser cannot: unknown dialects, broken text, and the
// server's own process.
//
//   func.func @f(%p: i1) {      statement, with the symbol @f
//     acme.when %p {              region, with the argument %p
//     ^go(%x: f32):  // why         statement
//       acme.emit %x                  region, with the label ^go
//     }                                 statement
//   }
//
// The tree is lossless. Nodes hold spans, and a token or a comment belongs to
// the innermost node whose span holds it; `walkTokens` gives them all back. Its
// top level is the `Item`s, which are kept between edits. The rest is built for
// the items that are asked about, so a huge file costs little memory.
#pragma once

#include "Syntax/Grammar.h"
#include "Syntax/Item.h"

#include "llvm/ADT/DenseSet.h"

namespace bufferlens {

struct Statement;

/// `^name(%argument: type):`
struct BlockLabel {
  Span span;
  Span name;
  SmallVector<Span, 0> arguments;
};

struct RegionSyntax {
  /// From '{' to '}', both included. If a brace is missing, it starts or
  /// ends where that belongs.
  Span span;
  /// Names in the op's head that nothing before defines, so it must.
  SmallVector<Span, 0> arguments;
  std::vector<BlockLabel> labels;
  /// Of all its blocks.
  std::vector<Statement> statements;
  bool startsWithLabel = false;
  bool isOpened = true;
  bool isClosed = true;
};

/// An op, an alias, a `{-# ... #-}` section, or text that is none of these.
struct Statement {
  Span span;
  OpHead head;
  /// `@name`, or the string after `sym_name =`, if the op looks like the
  /// definition of a symbol. Otherwise `End`.
  Token symbol;
  bool isAlias = false;
  std::vector<RegionSyntax> regions;

  /// The tokens after the name that are in none of its regions.
  std::vector<Token> getOwnTokens(StringRef text) const;
};

struct SyntaxTree {
  /// Reads `items`, which follow one another in `text`. Statements also begin
  /// at each of `forcedStarts`.
  SyntaxTree(StringRef text, ArrayRef<Item> items,
             const DenseSet<size_t> &forcedStarts = DenseSet<size_t>());
  explicit SyntaxTree(StringRef text) : SyntaxTree(text, scanItems(text)) {}

  /// Visits each token and comment in order, with the innermost statement that
  /// holds it, or null.
  void
  walkTokens(function_ref<void(const Token &, const Statement *)> visit) const;

  StringRef text;
  /// That of the items.
  Span span;
  std::vector<Statement> statements;
  /// Each '}' that closes nothing.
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
