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
