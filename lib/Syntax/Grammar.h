// Tells where ops, regions and blocks begin, without knowing any op's syntax.
// A lexer that is passed in stands just before the place in question.
#pragma once

#include "Syntax/Lexer.h"

namespace bufferlens {

/// `%a, %b:2 = dialect.op`
struct OpHead {
  struct ResultGroup {
    Span name;
    unsigned count = 1;
  };
  SmallVector<ResultGroup, 1> results;
  /// A word or a string; `End`, at the place where it is missing, otherwise.
  Token name;
};

/// Reads the results and the name, and leaves the lexer after them.
OpHead readOpHead(Lexer &lexer);

/// Whether a new op begins here, rather than more of the one before.
bool startsOp(Lexer lexer);
/// `#name =` or `!name =`
bool startsAlias(Lexer lexer);
/// `^name:` or `^name(...):`. If so, leaves the lexer after the colon.
bool skipBlockLabel(Lexer &lexer);
/// Whether ops, rather than attributes, follow a '{' that was just read.
bool startsRegionBody(Lexer lexer);

/// Whether the lines from the next token on are indented by more than `indent`,
/// and a '}' that they do not open follows at `indent`. That shows them to be a
/// region, even if its '{' is missing.
bool startsIndentedRegion(Lexer lexer, size_t indent);

/// `// -----`, which `mlir-opt --split-input-file` cuts a file at.
bool isSplitMarker(const Token &comment);
/// Finds "After Canonicalizer (canonicalize)" in the banner of a dump's part.
std::optional<Span> findDumpTitle(const Token &comment);

/// Whether a string follows `sym_name =`, where that key may be quoted.
bool isSymbolName(StringRef text, const Token &token);

/// Ops whose members are checked one by one.
bool isContainerName(StringRef opName);
/// `func.func`, and what other dialects name likewise.
bool isFunctionName(StringRef opName);

} // namespace bufferlens
