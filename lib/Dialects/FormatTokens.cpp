#include "Dialects/FormatTokens.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static constexpr size_t kMaxTokensPastEnd = 256;

FormatTokens::FormatTokens(StringRef text, const Statement &statement,
                           size_t limit) {
  size_t begin = statement.head.name.getEnd();
  for (const RegionSyntax &region : statement.regions) {
    llvm::append_range(tokens, tokenize(text, {begin, region.span.begin}));
    if (region.isOpened)
      tokens.push_back(
          {Token::Punctuation, false, region.span.begin, region.span.of(text)});
    begin = region.span.end;
  }
  llvm::append_range(tokens, tokenize(text, {begin, statement.span.end}));
  Lexer after(text, statement.span.end);
  for (size_t count = 0;
       limit > statement.span.end && count < kMaxTokensPastEnd &&
       !after.peek().is(Token::End);
       ++count)
    tokens.push_back(after.next());
  std::erase_if(tokens, [&](const Token &t) { return t.getEnd() > limit; });
  tokens.push_back({.offset = std::min(limit, text.size())});
  pairBrackets(text);
}

void FormatTokens::pairBrackets(StringRef text) {
  static constexpr llvm::StringLiteral kOpening = "([{<";
  static constexpr llvm::StringLiteral kClosing = ")]}>";
  ends.resize(tokens.size());
  SmallVector<size_t> open;
  for (auto [at, token] : llvm::enumerate(tokens)) {
    if (token.isAnyOf(kOpening) && !isRegion(at) &&
        !text.substr(token.offset).starts_with("<="))
      open.push_back(at);
    // The '>' of `(d0 >= 0)` closes nothing.
    if (token.isAnyOf(kClosing) && !open.empty() &&
        tokens[open.back()].is(kOpening[kClosing.find(token.text)]))
      ends[open.pop_back_val()] = at + 1;
  }
}

FormatTokens::End FormatTokens::skipLiteral(size_t at,
                                            StringRef literal) const {
  // The lexer splits `...`.
  for (; !literal.empty(); ++at)
    if (at >= size() || !literal.consume_front(tokens[at].text) ||
        (!literal.empty() && !tokens[at].is(Token::Punctuation)))
      return std::nullopt;
  return at;
}

FormatTokens::End FormatTokens::skipBrackets(size_t at, char opening) const {
  if (!(*this)[at].is(opening))
    return std::nullopt;
  return isRegion(at) ? at + 1 : ends[at];
}

FormatTokens::End FormatTokens::skipParameters(size_t at) const {
  // After a space, the brackets belong to what follows.
  const Token &next = (*this)[at + 1];
  return next.is('<') && next.offset == (*this)[at].getEnd() ? ends[at + 1]
                                                             : at + 1;
}

static bool isScalarType(StringRef word) {
  if (llvm::is_contained({"index", "none", "bf16", "tf32"}, word))
    return true;
  return (word.consume_front("i") || word.consume_front("f") ||
          word.consume_front("si") || word.consume_front("ui")) &&
         !word.empty() && llvm::isDigit(word.front());
}

FormatTokens::End FormatTokens::skipType(size_t at) const {
  // A function type's result may be one too.
  while (End inputs = skipBrackets(at, '(')) {
    if (!(*this)[*inputs].is(Token::Arrow))
      return std::nullopt;
    at = *inputs + 1;
    if (End results = skipBrackets(at, '('))
      return results;
  }
  const Token &token = (*this)[at];
  if (token.is(Token::Type))
    return skipParameters(at);
  if (!token.is(Token::Word))
    return std::nullopt;
  if (llvm::is_contained({"memref", "tensor", "vector", "complex", "tuple"},
                         token.text))
    return skipBrackets(at + 1, '<');
  return isScalarType(token.text) ? End(at + 1) : std::nullopt;
}

FormatTokens::End FormatTokens::skipAttribute(size_t at) const {
  const FormatTokens &self = *this;
  if (self[at].is('-') && self[at + 1].is(Token::Number))
    ++at;
  const Token &token = self[at];
  switch (token.kind) {
  case Token::Number:
    // The lexer splits `1.0e-3`.
    return token.text.ends_with_insensitive("e") &&
                   self[at + 1].isAnyOf("+-") && self[at + 2].is(Token::Number)
               ? at + 3
               : at + 1;
  case Token::String:
  case Token::LargeConstant:
    return at + 1;
  case Token::Symbol:
    while (self[at + 1].is(':') && self[at + 2].is(':') &&
           self[at + 3].is(Token::Symbol))
      at += 3;
    return at + 1;
  case Token::Attribute:
    return skipParameters(at);
  default:
    break;
  }
  if (token.isAnyOf("[{"))
    return skipBrackets(at, token.text.front());
  if (token.is("true") || token.is("false") || token.is("unit"))
    return at + 1;
  if (token.is("loc"))
    return skipBrackets(at + 1, '(');
  if (End number = skipBrackets(at + 1, '['); number && token.is("distinct"))
    return skipBrackets(*number, '<');
  if (token.is(Token::Word) && self[at + 1].is('<'))
    return ends[at + 1];
  return skipType(at);
}
