// The tokens of one op, and where the types and attributes among them end.
#pragma once

#include "Syntax/SyntaxTree.h"

namespace bufferlens {

/// Positions are indices of tokens. A region is one token.
class FormatTokens {
public:
  /// Where what was looked for ends; absent if it is not there.
  using End = std::optional<size_t>;

  /// Those after the op's name that end by `limit`. A limit past the op's end
  /// adds the few tokens that follow it.
  FormatTokens(StringRef text, const Statement &statement, size_t limit);

  size_t size() const { return tokens.size() - 1; }
  /// `Token::End` past the last.
  const Token &operator[](size_t at) const {
    return tokens[std::min(at, size())];
  }
  Span getSpan(size_t begin, size_t end) const {
    return {tokens[begin].offset, tokens[end - 1].getEnd()};
  }
  bool isRegion(size_t at) const {
    return (*this)[at].is('{') && (*this)[at].text.size() > 1;
  }

  End skipLiteral(size_t at, StringRef literal) const;
  /// From a bracket to its partner.
  End skipBrackets(size_t at, char opening) const;
  /// One token, or all that a bracket holds.
  size_t skipAny(size_t at) const { return ends[at].value_or(at + 1); }
  End skipType(size_t at) const;
  /// Without any `: type` after it.
  End skipAttribute(size_t at) const;

private:
  void pairBrackets(StringRef text);
  /// A name with any `<...>` after it.
  End skipParameters(size_t at) const;

  std::vector<Token> tokens;
  /// For each bracket that is closed.
  std::vector<End> ends;
};

} // namespace bufferlens
