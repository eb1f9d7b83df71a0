#include "Syntax/Grammar.h"

using namespace bufferlens;

/// Keeps a look ahead from each of many lines from being quadratic.
static constexpr unsigned kMaxResults = 4096;

bool bufferlens::isContainerName(StringRef opName) {
  return opName == "module" || opName == "builtin.module" ||
         opName == "gpu.module";
}

bool bufferlens::isFunctionName(StringRef opName) {
  return opName == "func" || opName.ends_with(".func");
}

/// Names that are commonly written without their dialect.
static bool isShortOpName(StringRef word) {
  static constexpr llvm::StringLiteral kNames[] = {
      "return", "call", "call_indirect", "module", "func", "yield", "constant",
      "unrealized_conversion_cast",
      // From the old standard dialect.
      "alloc", "alloca", "dealloc", "store", "br", "cond_br"};
  return llvm::is_contained(kNames, word);
}

OpHead bufferlens::readOpHead(Lexer &lexer) {
  OpHead head;
  Lexer ahead = lexer;
  Token token = ahead.next();
  head.name.offset = token.offset;
  if (token.is(Token::Value)) {
    while (true) {
      OpHead::ResultGroup group{token.getSpan()};
      bool isName = token.is(Token::Value) && token.text.size() > 1 &&
                    !token.getResultNumber();
      token = ahead.next();
      if (token.is(':')) {
        isName &= !ahead.next().text.getAsInteger(10, group.count) &&
                  group.count > 0 && group.count <= kMaxResults;
        token = ahead.next();
      }
      if (!isName || !token.isAnyOf(",=") || head.results.size() > kMaxResults)
        return {{}, head.name};
      head.results.push_back(group);
      if (token.is('='))
        break;
      token = ahead.next();
    }
    lexer = ahead;
    head.name.offset = token.getEnd();
    token = ahead.next();
  }
  if (token.is(Token::Word) || token.is(Token::String)) {
    head.name = token;
    lexer = ahead;
  }
  return head;
}

bool bufferlens::startsOp(Lexer lexer) {
  OpHead head = readOpHead(lexer);
  StringRef name = head.name.getName();
  Token next = lexer.next();
  // `%a = %b` and `%i = 0` bind arguments; `%a =` alone is half typed.
  if (head.name.is(Token::End))
    return !head.results.empty() && next.startsLine &&
           (next.is('}') || lexer.peek().is('='));
  if (head.name.is(Token::String))
    return next.is('(') && (name.contains('.') || !head.results.empty() ||
                            head.name.startsLine);
  if (!head.results.empty())
    return name.contains('.') || isShortOpName(name) || next.is(Token::Value);
  if (next.isAnyOf("=,>)]"))
    return false;
  return name.contains('.') || (isShortOpName(name) && name != "constant");
}

bool bufferlens::startsAlias(Lexer lexer) {
  Token name = lexer.next();
  return (name.is(Token::Attribute) || name.is(Token::Type)) &&
         lexer.next().is('=');
}

bool bufferlens::skipBlockLabel(Lexer &lexer) {
  Lexer ahead = lexer;
  if (!ahead.next().is(Token::Block))
    return false;
  Token token = ahead.next();
  for (int depth = 0; token.is('(') || depth > 0; token = ahead.next()) {
    if (token.is(Token::End) || token.is(Token::Block))
      return false;
    depth += static_cast<int>(token.is('(')) - static_cast<int>(token.is(')'));
  }
  if (!token.is(':'))
    return false;
  lexer = ahead;
  return true;
}

bool bufferlens::startsRegionBody(Lexer lexer) {
  Lexer ahead = lexer;
  Token first = ahead.next();
  if (first.is(Token::Block))
    return true;
  Token second = ahead.next();
  if (first.is(Token::Value))
    return startsOp(lexer) || (first.startsLine && !second.isAnyOf(":,"));
  if (first.is(Token::String))
    return second.is('(');
  if (!first.is(Token::Word) || second.isAnyOf("=,:"))
    return false;
  if (!second.is('}'))
    return startsOp(lexer) || first.startsLine;
  // `{dialect.name}` is a unit attribute unless it sounds like a terminator.
  return first.text.ends_with("return") || first.text.ends_with("yield") ||
         first.text.ends_with("terminator") ||
         (first.startsLine && second.startsLine && startsOp(lexer));
}

static bool leavesBraceOpen(StringRef text, Span span) {
  size_t open = 0;
  Lexer lexer(text, span);
  for (Token token = lexer.next(); !token.is(Token::End);
       token = lexer.next()) {
    if (token.is('{'))
      ++open;
    else if (token.is('}') && open > 0)
      --open;
  }
  return open > 0;
}

bool bufferlens::startsIndentedRegion(Lexer lexer, size_t indent) {
  StringRef text = lexer.getText();
  Token first = lexer.next();
  // A label stands where its op does.
  if (getIndentation(text, first.offset).size() + first.is(Token::Block) <=
      indent)
    return false;
  for (size_t line = findLineStart(text, first.offset); line < text.size();
       line = findNextLine(text, line)) {
    size_t blanks = getIndentation(text, line).size();
    size_t start = line + blanks;
    if (blanks <= indent && start < text.size() &&
        !StringRef("\r\n/^").contains(text[start])) {
      lexer.noteLookahead(start + 1);
      return blanks == indent && text[start] == '}' &&
             !leavesBraceOpen(text, {first.offset, start});
    }
  }
  lexer.noteLookahead(text.size() + 1);
  return false;
}

bool bufferlens::isSplitMarker(const Token &comment) {
  StringRef rest = comment.text;
  if (!rest.consume_front("// -----"))
    return false;
  // MLIR reads the rest of the line as the start of the next part. So a comment
  // may follow, but a longer rule or a word makes no marker.
  rest = rest.trim();
  return rest.empty() || rest.starts_with("//");
}

std::optional<Span> bufferlens::findDumpTitle(const Token &comment) {
  StringRef title = comment.text;
  if (!title.consume_front("// -----// IR Dump ") &&
      !title.consume_front("// *** IR Dump "))
    return std::nullopt;
  size_t begin = comment.getEnd() - title.size();
  title = title.split("//-").first.split("***").first.rtrim();
  return Span{begin, begin + title.size()};
}

bool bufferlens::isSymbolName(StringRef text, const Token &token) {
  StringRef before = text.take_front(token.offset).rtrim();
  if (!token.is(Token::String) || !before.consume_back("="))
    return false;
  before = before.rtrim().rtrim('"');
  return before.consume_back("sym_name") && !before.ends_with("_");
}
