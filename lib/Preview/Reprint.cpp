#include "Preview/Reprint.h"

#include "Support/Diff.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

namespace {
/// What a line of the source has besides code.
struct Remark {
  unsigned line = 0;
  /// With the blanks before it. Empty for a blank line.
  StringRef comment;
  bool trailsCode = false;
};
} // namespace

/// Splits a line before the blanks that lead to its comment.
static std::pair<StringRef, StringRef> splitComment(StringRef line) {
  bool inString = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (inString && line[at] == '\\')
      ++at;
    else if (line[at] == '"')
      inString = !inString;
    else if (!inString && line.substr(at).starts_with("//")) {
      StringRef code = line.take_front(at).rtrim();
      return {code, line.substr(code.size())};
    }
  }
  return {line.rtrim(), ""};
}

static SmallVector<StringRef> splitLines(StringRef text) {
  SmallVector<StringRef> lines;
  for (size_t at = 0; at < text.size(); at = findNextLine(text, at))
    lines.push_back(text.slice(at, findLineEnd(text, at)));
  return lines;
}

static std::vector<Remark> findRemarks(StringRef source, unsigned firstLine) {
  std::vector<Remark> remarks;
  for (auto [index, line] : llvm::enumerate(splitLines(source))) {
    auto [code, comment] = splitComment(line);
    if (code.empty() || !comment.empty())
      remarks.push_back(
          {firstLine + static_cast<unsigned>(index), comment, !code.empty()});
  }
  return remarks;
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
  std::vector<Remark> remarks = findRemarks(source, firstLine);
  ArrayRef<Remark> pending = remarks;
  DenseSet<size_t> anchors = findAnchors(printed.sourceLines);

  std::string result;
  bool endsInBlankLine = false;
  auto addRemarksBefore = [&](unsigned line, const std::string &indentation) {
    while (!pending.empty() && pending.front().line < line) {
      const Remark &remark = pending.consume_front();
      if (std::exchange(endsInBlankLine, remark.comment.empty()) &&
          remark.comment.empty())
        continue;
      if (remark.trailsCode)
        result.append(indentation).append(remark.comment.ltrim());
      else
        result += remark.comment;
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
      addRemarksBefore(
          sourceLine,
          (margin + getIndentation(code, 0) + (closes ? "  " : "")).str());
      if (!pending.empty() && pending.front().line == sourceLine)
        comment = pending.consume_front().comment;
    }
    result.append(margin).append(code).append(comment).append(newline);
    endsInBlankLine = false;
  }
  addRemarksBefore(UINT_MAX, margin.str());
  if (!source.ends_with("\n") && !result.empty())
    result.resize(result.size() - newline.size());

  TextEdits edits = diffLines(source, result);
  for (TextEdit &edit : edits)
    edit.span = edit.span.shifted(static_cast<ptrdiff_t>(lines.begin));
  return edits;
}
