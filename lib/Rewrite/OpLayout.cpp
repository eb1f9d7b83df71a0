#include "Rewrite/OpLayout.h"

#include "Syntax/Lexer.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static bool isBlank(StringRef text) { return text.trim(" \t").empty(); }

static bool startsLine(StringRef text, size_t offset) {
  return isBlank(text.slice(findLineStart(text, offset), offset));
}

static bool endsLine(StringRef text, Span op) {
  return findTrailingComment(text, op) ||
         isBlank(text.slice(op.end, findLineEnd(text, op.end)));
}

std::optional<Span> bufferlens::findTrailingComment(StringRef text, Span op) {
  size_t end = findLineEnd(text, op.end);
  StringRef rest = text.slice(op.end, end).ltrim(" \t");
  if (!rest.starts_with("//"))
    return std::nullopt;
  return Span{end - rest.size(), end};
}

bool bufferlens::ownsLines(StringRef text, Span op) {
  return startsLine(text, op.begin) && endsLine(text, op);
}

TextEdit bufferlens::removeOps(StringRef text, Span ops, bool keepsComments,
                               bool keepsBlanks) {
  std::string lineBreak =
      (getNewline(text, ops.begin) + getIndentation(text, ops.begin)).str();
  std::string comments;
  Lexer lexer(text, ops);
  for (Token token = lexer.nextOrComment();
       keepsComments && !token.is(Token::End); token = lexer.nextOrComment())
    if (token.is(Token::Comment))
      comments += token.text.rtrim('\r').str() + lineBreak;

  std::optional<Span> trailing = findTrailingComment(text, ops);
  if (ownsLines(text, ops)) {
    if (trailing && keepsComments)
      return {{ops.begin, trailing->begin}, comments};
    if (comments.empty())
      return {{findLineStart(text, ops.begin), findNextLine(text, ops.end)},
              ""};
    comments.resize(comments.size() - lineBreak.size());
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
  return indent(op,
                getNewline(text, neighbour) + getIndentation(text, neighbour));
}

TextEdit bufferlens::insertOpBefore(StringRef text, Span anchor, StringRef op,
                                    StringRef comment) {
  if (!startsLine(text, anchor.begin))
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
  size_t line = findNextLine(text, anchor.end);
  if (!endsLine(text, anchor) || text[line - 1] != '\n')
    return {{anchor.end, anchor.end}, " " + asInline(text, anchor.begin, op)};
  return {{line, line},
          asLines(text, anchor.begin, op, comment) +
              getNewline(text, anchor.end).str()};
}

TextEdit bufferlens::insertOpInEmptyRegion(StringRef text, size_t brace,
                                           StringRef op) {
  if (!startsLine(text, brace))
    return {{brace, brace}, " " + asInline(text, brace, op) + " "};
  StringRef step = getIndentation(text, brace).contains('\t') ? "\t" : "  ";
  size_t line = findLineStart(text, brace);
  return {{line, line},
          asLines(text, brace, step.str() + indent(op, "\n" + step), "") +
              getNewline(text, brace).str()};
}

std::string bufferlens::unindent(StringRef text, size_t offset, StringRef op) {
  SmallVector<StringRef> lines;
  op.split(lines, '\n');
  for (StringRef &line : lines) {
    line.consume_back("\r");
    line.consume_front(getIndentation(text, offset));
  }
  return llvm::join(lines, "\n");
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
  Lexer lexer(text, span);
  for (Token token = lexer.nextOrComment(); !token.is(Token::End);
       token = lexer.nextOrComment())
    if (token.is(Token::Comment))
      result += (" " + token.text.rtrim('\r') + getNewline(text, token.offset) +
                 getIndentation(text, token.getEnd() + 2))
                    .str();
  return {span, result};
}
