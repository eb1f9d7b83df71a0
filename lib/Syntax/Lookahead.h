// Tells where ops, regions and blocks begin, without knowing any op's syntax.
// Each function takes a lexer that stands just before the place in question.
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

/// Where the lines from `offset` on end that are indented by more than
/// `indent`: the first byte after the blanks of the next line. A '}' there, at
/// `indent`, shows that they are a region, even if its '{' is missing.
size_t skipIndentedLines(StringRef text, size_t offset, size_t indent);
bool closesIndentedLines(StringRef text, size_t end, size_t indent);

/// Whether a string follows `sym_name =`, where that key may be quoted.
bool isSymbolName(StringRef text, const Token &token);

/// Ops whose members are checked one by one.
bool isContainerName(StringRef opName);
/// `func.func`, and what other dialects name likewise.
bool isFunctionName(StringRef opName);

} // namespace bufferlens
