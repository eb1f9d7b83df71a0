// The one place that decides where an op ends, which '{' opens a region, and
// which symbol an op defines. It never fails.
//
// It leaves open only what to do between braces. `ItemScanner` skips them,
// which is quick and keeps nothing, and `TreeBuilder` descends into them.
#pragma once

#include "Syntax/SyntaxTree.h"

namespace bufferlens {

class Parser {
protected:
  /// A statement that is being read.
  struct OpenStatement {
    Statement node;
    Token previous;
    /// The dictionaries that are open, and the parentheses outside them.
    unsigned dictionaries = 0;
    unsigned parentheses = 0;
    bool hasRegion = false;
    /// Only keywords and bracketed options have followed the name.
    bool awaitsSymbol = false;
    /// Values after the name or the last region, if a subclass collects them.
    SmallVector<Span, 0> values;
    mutable std::optional<size_t> indent;
  };

  enum class Braces : uint8_t {
    Dictionary,
    Region,
    /// The op's name or its generic form says so, whatever the braces hold.
    DeclaredRegion,
    /// Indentation shows a region, whose '{' is missing.
    UnopenedRegion
  };

  explicit Parser(Lexer lexer) : text(lexer.getText()), lexer(lexer) {}
  virtual ~Parser() = default;

  /// Reads at least one token.
  void readStatement(OpenStatement &statement, bool mayBeAlias);

  /// Reads a label, if one follows.
  std::optional<BlockLabel> readLabel();
  /// Takes a token of the statement itself, outside its regions.
  void take(OpenStatement &statement, const Token &token);

  size_t getIndent(const Token &token) const {
    return getIndentation(text, token.offset).size();
  }
  size_t getIndent(const OpenStatement &statement) const;

  /// The next token, or `End` where no statement can go on.
  virtual Token next() { return lexer.next(); }
  /// Hears of each token that `take` is given.
  virtual void onToken(OpenStatement &statement, const Token &token) = 0;
  /// Reads what follows a '{' that was just taken, or that is missing. Returns
  /// whether the statement may go on.
  virtual bool readBraces(OpenStatement &statement, Braces kind) = 0;
  /// Whether indentation may stand in for a '{' before `token`.
  virtual bool mayLackOpeningBrace(const OpenStatement &statement,
                                   const Token &token) const = 0;
  virtual bool endsStatement(const OpenStatement &statement,
                             const Token &token);

  StringRef text;
  Lexer lexer;
  /// Of the last token that was read.
  size_t end = 0;

private:
  void readRest(OpenStatement &statement);
  Braces classifyBraces(const OpenStatement &statement) const;
  void findSymbol(OpenStatement &statement, const Token &token) const;
};

} // namespace bufferlens
