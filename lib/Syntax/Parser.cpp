#include "Syntax/Parser.h"

using namespace bufferlens;

size_t Parser::getIndent(const OpenStatement &statement) const {
  // Found only when it is needed, since a line may hold a whole file.
  if (!statement.indent)
    statement.indent = getIndentation(text, statement.node.span.begin).size();
  return *statement.indent;
}

/// `op keyword... @name`, or `sym_name = "name"`.
void Parser::findSymbol(OpenStatement &statement, const Token &token) const {
  if (token.is(Token::String) && statement.previous.is('=') &&
      !statement.node.isAlias && isSymbolName(text, token)) {
    statement.node.symbol = token;
    statement.awaitsSymbol = false;
  }
  if (!statement.awaitsSymbol)
    return;
  bool isOutermost = statement.dictionaries == 0 && statement.parentheses == 0;
  if (isOutermost && token.is(Token::Symbol))
    statement.node.symbol = token;
  if (token.is(Token::Value) ||
      (isOutermost && (token.is(Token::Symbol) || token.isAnyOf("=:"))))
    statement.awaitsSymbol = false;
}

void Parser::take(OpenStatement &statement, const Token &token) {
  assert(!token.is(Token::End) && end <= token.offset &&
         "tokens come in order");
  findSymbol(statement, token);
  if (statement.dictionaries == 0 && token.is('('))
    ++statement.parentheses;
  else if (statement.dictionaries == 0 && token.is(')') &&
           statement.parentheses > 0)
    --statement.parentheses;
  onToken(statement, token);
  statement.previous = token;
  end = token.getEnd();
}

/// Of the '{' that the lexer has just read.
Parser::Braces Parser::classifyBraces(const OpenStatement &statement) const {
  const Token &previous = statement.previous;
  if (statement.dictionaries > 0 || statement.node.isAlias ||
      previous.is("attributes") || previous.isAnyOf("<:"))
    return Braces::Dictionary;
  Lexer ahead = lexer;
  Token first = ahead.next();
  Token second = ahead.next();
  // `name = {...}` is an attribute, unless it plainly holds code.
  if (previous.is('='))
    return first.is(Token::Block) ||
                   (!first.is(Token::String) && first.startsLine &&
                    startsOp(lexer) && startsRegionBody(lexer))
               ? Braces::Region
               : Braces::Dictionary;

  const Token &name = statement.node.head.name;
  bool isDeclared =
      name.is(Token::String)
          ? statement.parentheses > 0 &&
                (previous.is('(') || (previous.is(',') && statement.hasRegion))
          : statement.parentheses == 0 && !previous.is(',') &&
                (isFunctionName(name.text) || isContainerName(name.text));
  if (isDeclared && !(first.is(Token::Word) && second.is('=')))
    return Braces::DeclaredRegion;
  // Whatever is typed first in a body makes no attribute of it.
  return startsRegionBody(lexer) ||
                 (first.startsLine && !first.is('}') && !second.isAnyOf("=,:}"))
             ? Braces::Region
             : Braces::Dictionary;
}

bool Parser::endsStatement(const OpenStatement &statement, const Token &token) {
  const Token &previous = statement.previous;
  if (token.is(Token::End))
    return true;
  if (token.is('}'))
    return statement.dictionaries == 0;
  Lexer ahead = lexer.before(token);
  // An op in a dictionary means that the dictionary was never closed.
  if (statement.dictionaries > 0)
    return token.startsLine && startsOp(ahead) &&
           (token.is(Token::Value) || token.is("return") ||
            (!previous.isAnyOf("{,=[<(:") && !token.is(Token::String)));
  if (token.is(Token::Resources) || token.is("func.func"))
    return true;
  if (token.startsLine)
    return startsOp(ahead) || startsAlias(ahead) || skipBlockLabel(ahead);
  if (token.is(Token::Value) && !previous.isAnyOf("(,")) {
    OpHead head = readOpHead(ahead);
    // In `%a,` at the end of a half-typed line, `%a` is no result of the next.
    return !head.results.empty() && head.name.getName().contains('.') &&
           !text.slice(token.offset, head.name.offset).contains('\n');
  }
  return previous.is('}') && startsOp(ahead);
}

void Parser::readRest(OpenStatement &statement) {
  while (!statement.previous.is(Token::Resources)) {
    Token token = next();
    Braces kind = Braces::UnopenedRegion;
    if (endsStatement(statement, token)) {
      lexer.rewind(token);
      if (statement.node.isAlias || !token.startsLine || token.is('}') ||
          token.is(Token::End) || !mayLackOpeningBrace(statement, token) ||
          !startsIndentedRegion(lexer, getIndent(statement)))
        break;
      statement.dictionaries = statement.parentheses = 0;
    } else if (token.is('{')) {
      kind = classifyBraces(statement);
      take(statement, token);
      statement.dictionaries += kind == Braces::Dictionary;
    } else {
      take(statement, token);
      statement.dictionaries -= token.is('}');
      continue;
    }

    if (kind != Braces::Dictionary) {
      statement.hasRegion = true;
      statement.awaitsSymbol = false;
    }
    if (!readBraces(statement, kind))
      break;
    if (kind != Braces::Dictionary)
      statement.previous = {Token::Punctuation, false, end - 1, "}"};
  }
  statement.node.span.end = end;
}

void Parser::readStatement(OpenStatement &statement, bool mayBeAlias) {
  Statement &node = statement.node;
  Lexer ahead = lexer;
  Token first = ahead.peek();
  node.span.begin = first.offset;
  node.isAlias = mayBeAlias && startsAlias(ahead);
  size_t headEnd = first.getEnd();
  if (node.isAlias) {
    node.head.name = ahead.next();
    headEnd = ahead.next().getEnd();
  } else {
    node.head = readOpHead(ahead);
    headEnd = std::max(headEnd, node.head.name.getEnd());
  }

  while (end < headEnd) {
    Token token = next();
    if (token.is(Token::End)) {
      // A half-typed head stops at the end of its split.
      lexer.rewind(token);
      node.head.name = {.offset = end};
      break;
    }
    take(statement, token);
  }
  statement.values.clear();
  statement.awaitsSymbol = !node.isAlias && !node.head.name.is(Token::End) &&
                           node.head.results.empty() &&
                           !node.head.name.text.contains("call");
  if (first.is('{')) {
    statement.dictionaries = 1;
    if (!readBraces(statement, Braces::Dictionary)) {
      node.span.end = end;
      return;
    }
  }
  readRest(statement);
}

std::optional<BlockLabel> Parser::readLabel() {
  Lexer after = lexer;
  if (!skipBlockLabel(after))
    return std::nullopt;
  size_t limit = after.next().offset;
  Span name = lexer.next().getSpan();
  BlockLabel label{name, name};
  while (lexer.peek().offset < limit) {
    Token token = lexer.next();
    label.span.end = token.getEnd();
    if (token.is(Token::Value))
      label.arguments.push_back(token.getSpan());
  }
  end = label.span.end;
  return label;
}
