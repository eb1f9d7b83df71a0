// Splits any text into MLIR's tokens, and never fails.
#pragma once

#include "Support/Text.h"

namespace bufferlens {

/// A `dense<...>` of at least this many bytes is one token, and is kept out of
/// the text that is parsed on each edit.
inline constexpr size_t kLargeConstantSize = 64 << 10;

struct Token {
  enum Kind : uint8_t {
    End,
    Word,
    /// `%name`, with its `#1` if it has one.
    Value,
    Block,
    Symbol,
    /// `#name`
    Attribute,
    /// `!name`
    Type,
    /// Ends with its line if it is not closed.
    String,
    Number,
    LargeConstant,
    /// `{-# ... #-}`
    Resources,
    Comment,
    Arrow,
    /// Any other single byte.
    Punctuation
  };

  bool is(Kind other) const { return kind == other; }
  bool is(char c) const { return kind == Punctuation && text.front() == c; }
  bool is(StringRef word) const { return kind == Word && text == word; }
  bool isAnyOf(StringRef punctuation) const {
    return kind == Punctuation && punctuation.contains(text.front());
  }
  Span getSpan() const { return {offset, getEnd()}; }
  size_t getEnd() const { return offset + text.size(); }

  /// A value's name without `#1`; a symbol or string without `@` and quotes,
  /// and with its escapes as they are written.
  StringRef getName() const;
  Span getNameSpan() const;
  /// The 1 of `%name#1`.
  std::optional<unsigned> getResultNumber() const;

  Kind kind = End;
  /// Only blanks stand before it on its line.
  bool startsLine = false;
  size_t offset = 0;
  StringRef text;
};

/// Cheap to copy, which is how to look ahead.
class Lexer {
public:
  explicit Lexer(StringRef text, size_t offset = 0)
      : text(text), offset(offset) {}
  Lexer(StringRef text, Span span)
      : Lexer(text.take_front(span.end), span.begin) {}

  Token nextOrComment();
  Token next();
  Token peek() const { return Lexer(*this).next(); }

  /// Goes on from just before `token`.
  void rewind(const Token &token) { offset = token.offset; }
  /// A copy that goes on from just before `token`.
  Lexer before(const Token &token) const {
    Lexer copy = *this;
    copy.rewind(token);
    return copy;
  }
  StringRef getText() const { return text; }

  /// From now on, this lexer and its copies raise `furthest` to the end of the
  /// text that they have looked at.
  void recordLookahead(size_t &furthest) { horizon = &furthest; }
  void noteLookahead(size_t end) const {
    if (horizon && *horizon < end)
      *horizon = end;
  }

private:
  Token::Kind lex();
  void skipWhile(uint8_t characterClass);
  void skipString();
  void skipSuffixId();
  bool skipLargeConstant();
  char at(size_t index) const { return index < text.size() ? text[index] : 0; }

  StringRef text;
  size_t offset;
  size_t *horizon = nullptr;
};

/// The bytes that a name in quotes stands for: `\66oo` is `foo`.
std::string unescapeName(StringRef written);

/// The tokens of a span, without comments.
std::vector<Token> tokenize(StringRef text, Span span);

/// The comments of a span, without the ends of their lines.
std::vector<Token> findComments(StringRef text, Span span);

/// The token, or comment, under the cursor at `offset`; between two tokens, a
/// name is preferred to punctuation.
Token findToken(StringRef text, size_t offset);

} // namespace bufferlens
