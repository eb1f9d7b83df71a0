#include "Preview/Reprint.h"

#include "Support/Diff.h"
#include "Syntax/Lexer.h"

using namespace bufferlens;

namespace {
/// What a line of the source has besides code.
struct Trivia {
  unsigned line = 0;
  /// With the blanks before it. Empty for a blank line.
  StringRef comment;
  bool trailsCode = false;
};
} // namespace

/// Splits a line before the blanks that lead to its comment.
static std::pair<StringRef, StringRef> splitComment(StringRef line) {
  std::vector<Token> comments = findComments(line, {0, line.size()});
  if (comments.empty())
    return {line.rtrim(), ""};
  StringRef code = line.take_front(comments.front().offset).rtrim();
  return {code, line.substr(code.size())};
}

static SmallVector<StringRef> splitLines(StringRef text) {
  SmallVector<StringRef> lines;
  for (size_t at = 0; at < text.size(); at = findNextLine(text, at))
    lines.push_back(text.slice(at, findLineEnd(text, at)));
  return lines;
}

static std::vector<Trivia> findTrivia(StringRef source, unsigned firstLine) {
  std::vector<Trivia> trivia;
  for (auto [index, line] : llvm::enumerate(splitLines(source))) {
    auto [code, comment] = splitComment(line);
    if (code.empty() || !comment.empty())
      trivia.push_back(
          {firstLine + static_cast<unsigned>(index), comment, !code.empty()});
  }
  return trivia;
}

/// The printed lines that are still in the order of the source. Comments do not
/// follow the others, since the order of CHECK lines matters.
static DenseSet<size_t> findAnchors(ArrayRef<SourceLine> sourceLines) {
  std::vector<size_t> printed, sources;
  for (auto [index, source] : llvm::enumerate(sourceLines)) {
    if (!source)
      continue;
    printed.push_back(index);
    sources.push_back(*source);
  }
  DenseSet<size_t> anchors;
  for (size_t index : findLongestRise(sources))
    anchors.insert(printed[index]);
  return anchors;
}

TextEdits bufferlens::reprintFunction(StringRef text, Span lines,
                                      unsigned firstLine,
                                      const Printed &printed) {
  StringRef source = lines.of(text);
  StringRef margin = getIndentation(text, lines.begin);
  StringRef newline = getNewline(text, lines.begin);
  std::vector<Trivia> trivia = findTrivia(source, firstLine);
  ArrayRef<Trivia> pending = trivia;
  DenseSet<size_t> anchors = findAnchors(printed.sourceLines);

  std::string result;
  bool endsInBlankLine = false;
  auto addTriviaBefore = [&](unsigned line, const std::string &indentation) {
    while (!pending.empty() && pending.front().line < line) {
      const Trivia &entry = pending.consume_front();
      if (std::exchange(endsInBlankLine, entry.comment.empty()) &&
          entry.comment.empty())
        continue;
      if (entry.trailsCode)
        result.append(indentation).append(entry.comment.ltrim());
      else
        result += entry.comment;
      result += newline;
    }
  };

  for (auto [index, line] : llvm::enumerate(splitLines(printed.text))) {
    // This drops the printer's own comments, on a block's predecessors.
    StringRef code = splitComment(line).first;
    StringRef comment;
    if (anchors.contains(index)) {
      unsigned sourceLine = *printed.sourceLines[index];
      bool closes = code.ltrim().starts_with("}");
      addTriviaBefore(
          sourceLine,
          (margin + getIndentation(code, 0) + (closes ? "  " : "")).str());
      if (!pending.empty() && pending.front().line == sourceLine)
        comment = pending.consume_front().comment;
    }
    result.append(margin).append(code).append(comment).append(newline);
    endsInBlankLine = false;
  }
  addTriviaBefore(UINT_MAX, margin.str());
  if (!source.ends_with("\n") && !result.empty())
    result.resize(result.size() - newline.size());

  TextEdits edits = diffLines(source, result);
  for (TextEdit &edit : edits)
    edit.span = edit.span.shifted(static_cast<ptrdiff_t>(lines.begin));
  return edits;
}
