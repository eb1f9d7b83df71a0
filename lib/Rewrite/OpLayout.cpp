#include "Rewrite/OpLayout.h"

#include "Syntax/Lexer.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static bool endsLine(StringRef text, Span op) {
  return findTrailingComment(text, op) || isLastOnLine(text, op.end);
}

std::optional<Span> bufferlens::findTrailingComment(StringRef text, Span op) {
  StringRef rest = text.substr(op.end).ltrim(" \t");
  if (!rest.starts_with("//"))
    return std::nullopt;
  size_t begin = text.size() - rest.size();
  return Span{begin, findLineEnd(text, begin)};
}

bool bufferlens::ownsLines(StringRef text, Span op) {
  return isFirstOnLine(text, op.begin) && endsLine(text, op);
}

/// What ends the line at `offset` and begins one that is indented alike. It
/// reads the whole line, so it is asked for only where a line is broken.
static std::string getLineBreak(StringRef text, size_t offset) {
  return (getNewline(text, offset) + getIndentation(text, offset)).str();
}

TextEdit bufferlens::removeOps(StringRef text, Span ops, bool keepsComments,
                               bool keepsBlanks) {
  std::string comments;
  if (keepsComments)
    for (const Token &comment : findComments(text, ops))
      comments +=
          comment.text.rtrim('\r').str() + getLineBreak(text, ops.begin);

  std::optional<Span> trailing = findTrailingComment(text, ops);
  if (ownsLines(text, ops)) {
    if (trailing && keepsComments)
      return {{ops.begin, trailing->begin}, comments};
    if (comments.empty())
      return {{findLineStart(text, ops.begin), findNextLine(text, ops.end)},
              ""};
    comments.resize(comments.size() - getLineBreak(text, ops.begin).size());
    return {{ops.begin, findLineEnd(text, ops.end)}, comments};
  }
  if (keepsBlanks)
    return {ops, comments};
  if (endsLine(text, ops) && comments.empty())
    return {{text.take_front(ops.begin).rtrim(" \t").size(), ops.end}, ""};
  return {{ops.begin, text.size() - text.substr(ops.end).ltrim(" \t").size()},
          comments};
}

static std::string indent(StringRef op, const Twine &lineBreak) {
  return llvm::join(llvm::split(op, '\n'), lineBreak.str());
}

/// `op` on lines of its own, without the last line's end.
static std::string asLines(StringRef text, size_t neighbour, StringRef op,
                           StringRef comment) {
  StringRef blanks = getIndentation(text, neighbour);
  return (blanks + indent(op, getNewline(text, neighbour) + blanks) + comment)
      .str();
}

static std::string asInline(StringRef text, size_t neighbour, StringRef op) {
  return op.contains('\n') ? indent(op, getLineBreak(text, neighbour))
                           : op.str();
}

TextEdit bufferlens::insertOpBefore(StringRef text, Span anchor, StringRef op,
                                    StringRef comment) {
  if (!isFirstOnLine(text, anchor.begin))
    return {{anchor.begin, anchor.begin},
            asInline(text, anchor.begin, op) + " "};
  // The comments just above an op speak of it.
  size_t line = findLineStart(text, anchor.begin);
  while (line > 0) {
    size_t above = findLineStart(text, line - 1);
    if (!text.substr(above).ltrim(" \t").starts_with("//"))
      break;
    line = above;
  }
  return {{line, line},
          asLines(text, anchor.begin, op, comment) +
              getNewline(text, anchor.begin).str()};
}

TextEdit bufferlens::insertOpAfter(StringRef text, Span anchor, StringRef op,
                                   StringRef comment) {
  size_t line = endsLine(text, anchor) ? findNextLine(text, anchor.end) : 0;
  if (line == 0 || text[line - 1] != '\n')
    return {{anchor.end, anchor.end}, " " + asInline(text, anchor.begin, op)};
  return {{line, line},
          asLines(text, anchor.begin, op, comment) +
              getNewline(text, anchor.end).str()};
}

TextEdit bufferlens::insertOpInEmptyRegion(StringRef text, size_t brace,
                                           StringRef op) {
  if (!isFirstOnLine(text, brace))
    return {{brace, brace}, " " + asInline(text, brace, op) + " "};
  StringRef step = getIndentation(text, brace).contains('\t') ? "\t" : "  ";
  size_t line = findLineStart(text, brace);
  return {{line, line},
          asLines(text, brace, step.str() + indent(op, "\n" + step), "") +
              getNewline(text, brace).str()};
}

std::string bufferlens::unindent(StringRef text, size_t offset, StringRef op) {
  if (!op.contains('\n'))
    return op.str();
  StringRef margin = getIndentation(text, offset);
  SmallVector<StringRef> lines;
  op.split(lines, '\n');
  for (StringRef &line : lines) {
    line.consume_back("\r");
    line.consume_front(margin);
  }
  return llvm::join(lines, "\n");
}

std::optional<Span> bufferlens::findOperandType(StringRef text, Span op,
                                                unsigned operand) {
  std::vector<Token> tokens = tokenize(text, op);
  bool isGeneric = tokens.front().is(Token::String);
  SmallVector<Span> types;
  int depth = 0;
  bool isInList = false;
  for (auto [previous, token] : llvm::zip(tokens, llvm::drop_begin(tokens))) {
    depth -= token.isAnyOf(")]}>");
    isInList &= depth > 0;
    if (isInList && depth == 1 && previous.isAnyOf("(:,"))
      types.push_back(token.getSpan());
    else if (isInList && !(depth == 1 && token.is(',')))
      types.back().end = token.getEnd();
    isInList |= isGeneric
                    ? depth == 0 && previous.is(':') && token.is('(')
                    : depth == 1 && previous.is(Token::Value) && token.is(':');
    depth += token.isAnyOf("([{<");
    if (types.size() > operand && !isInList)
      return types[operand];
  }
  return std::nullopt;
}

TextEdit bufferlens::replaceTokens(StringRef text, Span span,
                                   StringRef replacement) {
  std::vector<Token> oldTokens = tokenize(text, span);
  std::vector<Token> newTokens = tokenize(replacement, {0, replacement.size()});
  ArrayRef<Token> from = oldTokens;
  ArrayRef<Token> to = newTokens;
  Span wanted = {0, replacement.size()};
  while (!from.empty() && !to.empty() && from.front().text == to.front().text) {
    span.begin = from.consume_front().getEnd();
    wanted.begin = to.consume_front().getEnd();
  }
  while (!from.empty() && !to.empty() && from.back().text == to.back().text) {
    span.end = from.consume_back().offset;
    wanted.end = to.consume_back().offset;
  }
  if (from.empty() && to.empty())
    return {{span.begin, span.begin}, ""};

  // A line break or comment between what is kept and what is not stays.
  if (!from.empty() && !to.empty()) {
    if (from.front().offset > span.begin && to.front().offset > wanted.begin) {
      span.begin = from.front().offset;
      wanted.begin = to.front().offset;
    }
    if (from.back().getEnd() < span.end && to.back().getEnd() < wanted.end) {
      span.end = from.back().getEnd();
      wanted.end = to.back().getEnd();
    }
  }
  std::string result = asInline(text, span.begin, wanted.of(replacement));
  for (const Token &token : findComments(text, span))
    result += (" " + token.text.rtrim('\r') + getNewline(text, token.offset) +
               getIndentation(text, token.getEnd() + 2))
                  .str();
  return {span, result};
}
