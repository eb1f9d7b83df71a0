#include "Syntax/Directives.h"

#include "Syntax/Lexer.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static constexpr llvm::StringLiteral kIgnoreMarker = "bufferlens-ignore:";

SmallVector<StringRef> bufferlens::readIgnoredRules(StringRef comment,
                                                    StringRef marker) {
  SmallVector<StringRef> rules;
  if (!comment.contains(marker))
    return rules;
  // Other words, such as a reason, name no rule and do no harm.
  llvm::SplitString(comment.split(marker).second, rules, ", \t\r");
  return rules;
}

IgnoreComments::IgnoreComments(StringRef text, Span span) {
  if (!span.of(text).contains(kIgnoreMarker))
    return;
  for (const Token &token : findComments(text, span)) {
    if (!token.text.contains(kIgnoreMarker))
      continue;
    size_t target = token.startsLine
                        ? Lexer(text, {token.getEnd(), span.end}).next().offset
                        : token.offset;
    comments.push_back(
        {{findLineStart(text, target), findLineEnd(text, target)},
         readIgnoredRules(token.text, kIgnoreMarker)});
  }
}

bool IgnoreComments::silences(StringRef rule, Span op) const {
  auto comment = llvm::partition_point(
      comments, [&](const Comment &c) { return c.line.end < op.begin; });
  for (; comment != comments.end() && comment->line.begin <= op.end; ++comment)
    if (llvm::is_contained(comment->rules, rule))
      return true;
  return false;
}

/// The start of the line that an `expected-error` comment points at; `rest` is
/// what follows those words.
static std::optional<size_t> findExpectedLine(StringRef text, Span comment,
                                              StringRef rest) {
  rest.consume_front("-re");
  rest = rest.ltrim();
  size_t line = findLineStart(text, comment.begin);
  auto step = [&](bool down) {
    if (down ? line == text.size() : line == 0)
      return false;
    line = down ? findNextLine(text, line) : findLineStart(text, line - 1);
    return true;
  };
  if (!rest.consume_front("@"))
    return line;
  rest = rest.ltrim();
  if (rest.starts_with("above") || rest.starts_with("below")) {
    while (step(rest.starts_with("below")))
      if (!text.slice(line, findLineEnd(text, line)).contains("expected-"))
        return line;
    return std::nullopt;
  }
  bool down = !rest.consume_front("-");
  rest.consume_front("+");
  unsigned count = 0;
  if (rest.consumeInteger(10, count))
    return std::nullopt;
  for (; count > 0; --count)
    if (!step(down))
      return std::nullopt;
  return line;
}

void bufferlens::dropExpectedErrors(StringRef text, ArrayRef<Span> comments,
                                    std::vector<Finding> &findings) {
  std::vector<Span> lines;
  std::vector<StringRef> messages;
  for (Span comment : comments) {
    auto [before, rest] = comment.of(text).split("expected-error");
    if (before.size() == comment.size())
      continue;
    if (std::optional<size_t> line = findExpectedLine(text, comment, rest))
      lines.push_back({*line, findNextLine(text, *line)});
    else
      messages.push_back(rest.split("{{").second.rsplit("}}").first);
  }
  llvm::sort(lines);
  auto isExpected = [&](const Finding &finding) {
    auto line = llvm::partition_point(
        lines, [&](Span s) { return s.end <= finding.span.begin; });
    if (line != lines.end() && line->begin < finding.span.end)
      return true;
    // `@unknown` announces an error without a place.
    return llvm::any_of(messages, [&](StringRef message) {
      return StringRef(finding.message).contains(message);
    });
  };
  std::erase_if(findings, [&](const Finding &finding) {
    return finding.severity == Severity::Error && isExpected(finding);
  });
}
