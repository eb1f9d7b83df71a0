#include "Preview/SourceLayout.h"

#include "Support/LineIndex.h"
#include "Syntax/SyntaxTree.h"

using namespace bufferlens;

static std::vector<LayoutLine> splitLines(StringRef text) {
  std::vector<LayoutLine> lines;
  for (size_t at = 0; at < text.size(); at = findNextLine(text, at)) {
    StringRef line = text.slice(at, findLineEnd(text, at));
    std::vector<Token> comments = findComments(line, {0, line.size()});
    StringRef code = comments.empty()
                         ? line
                         : line.take_front(comments.front().offset).rtrim();
    lines.push_back({code, line.substr(code.size())});
  }
  return lines;
}

/// Without the dialect, which the printer may leave out.
static StringRef getShortName(const OpHead &head) {
  StringRef name = head.name.getName();
  return name.substr(name.find('.') + 1);
}

static StringRef getFirstResult(const OpHead &head, StringRef text) {
  return head.results.empty() ? "" : head.results.front().name.of(text);
}

SourceLayout::SourceLayout(StringRef source, unsigned firstLine)
    : lines(splitLines(source)), firstLine(firstLine) {
  LineIndex index(source);
  auto endsLine = [&](size_t end) {
    Token next = Lexer(source, end).next();
    return next.startsLine || next.is(Token::End);
  };
  walkStatements(SyntaxTree(source).statements,
                 [&](const Statement &statement, auto) {
                   for (const RegionSyntax &region : statement.regions)
                     for (const BlockLabel &label : region.labels)
                       labels[label.name.of(source)].push_back(
                           index.getLine(label.name.begin));
                   if (!isFirstOnLine(source, statement.span.begin))
                     return;
                   Op &op = ops[index.getLine(statement.span.begin)];
                   op.name = getShortName(statement.head);
                   op.firstResult = getFirstResult(statement.head, source);
                   op.lastLine = index.getLine(statement.span.end);
                   op.endsLine = endsLine(statement.span.end);
                   for (const RegionSyntax &region : statement.regions)
                     op.regionLines.push_back(index.getLine(region.span.begin));
                   if (statement.regions.empty())
                     return;
                   const RegionSyntax &first = statement.regions.front();
                   op.hasPlainHead = statement.head.name.is(Token::Word) &&
                                     endsLine(first.span.begin + 1);
                   op.startsWithLabel = first.startsWithLabel;
                 });
  for (auto &[name, places] : labels)
    llvm::sort(places);
}

const SourceLayout::Op *SourceLayout::getOp(unsigned line) const {
  auto found = ops.find(line);
  return found == ops.end() ? nullptr : &found->second;
}

SourceLine SourceLayout::findHome(const LayoutLine &line,
                                  const llvm::BitVector &taken) const {
  Lexer lexer(line.code);
  Token first = lexer.peek();
  // A label has the line of the op after it.
  if (first.is(Token::Block)) {
    auto found = labels.find(first.text);
    if (found == labels.end() || found->second.front() > *line.source)
      return std::nullopt;
    return *std::prev(llvm::upper_bound(found->second, *line.source));
  }
  if (first.is('}') && !line.code.ends_with("{"))
    return lines[*line.source].code.ltrim().starts_with("}") ? line.source
                                                             : std::nullopt;

  const Op *op = getOp(*line.source);
  if (!op)
    return std::nullopt;
  // `} else {` has the line of its op.
  if (first.is('}')) {
    for (auto [number, start] : llvm::enumerate(op->regionLines))
      if (number > 0 && !taken[start])
        return start;
    return std::nullopt;
  }
  OpHead head = readOpHead(lexer);
  bool isSame = getShortName(head) == op->name ||
                (!op->firstResult.empty() &&
                 getFirstResult(head, line.code) == op->firstResult);
  return isSame ? line.source : std::nullopt;
}

std::vector<LayoutLine> SourceLayout::place(const Printed &printed) const {
  std::vector<LayoutLine> placed = splitLines(printed.text);
  llvm::BitVector taken(lines.size());
  for (auto [line, source] : llvm::zip_equal(placed, printed.sourceLines)) {
    if (!source || *source < firstLine || *source - firstLine >= lines.size())
      continue;
    line.source = *source - firstLine;
    if (SourceLine home = findHome(line, taken); home && !taken[*home]) {
      line.home = home;
      taken.set(*home);
    }
  }
  return placed;
}
