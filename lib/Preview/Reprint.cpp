#include "Preview/Reprint.h"

#include "Preview/SourceLayout.h"
#include "Support/Diff.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static constexpr size_t kPrinterIndent = 2;

namespace {
class Reprinter {
public:
  Reprinter(StringRef source, unsigned firstLine, const Printed &before,
            const Printed &after);

  std::vector<std::string> run();

private:
  /// Whole lines of the new text.
  struct Passage {
    std::vector<std::string> lines;
    SourceLine home;
  };

  size_t keepSource(ArrayRef<LayoutLine> rest);
  void addPrinted(const LayoutLine &line);
  std::string chooseIndentation(const LayoutLine &line);
  std::vector<std::string> interleaveComments();

  SourceLayout source;
  std::vector<LayoutLine> before;
  std::vector<LayoutLine> after;
  /// The lines of `before`, from that with this home on.
  DenseMap<unsigned, ArrayRef<LayoutLine>> beforeFrom;
  /// One level of the source's indentation.
  StringRef level = "  ";
  /// For each width that the printer has open, what the source has there.
  std::map<size_t, std::string> indentations;
  std::vector<Passage> passages;
  /// The source lines whose comment, or blank, is in a passage.
  llvm::BitVector isPlaced;
};
} // namespace

Reprinter::Reprinter(StringRef text, unsigned firstLine,
                     const Printed &printedBefore, const Printed &printedAfter)
    : source(text, firstLine), before(source.place(printedBefore)),
      after(source.place(printedAfter)), isPlaced(source.lines.size()) {
  for (auto [index, line] : llvm::enumerate(before))
    if (line.home)
      beforeFrom[*line.home] = ArrayRef(before).drop_front(index);
  StringRef margin = source.lines.front().getIndentation();
  indentations[0] = margin;
  auto first = llvm::find_if(before, [](const LayoutLine &line) {
    return line.home && line.getIndentation().size() == kPrinterIndent;
  });
  if (first != before.end())
    if (StringRef inner = source.lines[*first->home].getIndentation();
        inner.consume_front(margin))
      level = inner;
}

std::string Reprinter::chooseIndentation(const LayoutLine &line) {
  size_t width = line.getIndentation().size();
  indentations.erase(indentations.upper_bound(width), indentations.end());
  ArrayRef<LayoutLine> old =
      line.home ? beforeFrom.lookup(*line.home) : ArrayRef<LayoutLine>();
  if (!old.empty() && old.front().getIndentation().size() == width) {
    std::string own = source.lines[*line.home].getIndentation().str();
    return line.isLabel() ? own : indentations[width] = own;
  }
  auto [outerWidth, indentation] = *indentations.rbegin();
  for (size_t at = outerWidth; at < width; at += kPrinterIndent)
    indentation += level;
  return indentation;
}

/// Keeps the source of the op that `rest` starts with, or else of its head, if
/// that is printed as before. Returns how many printed lines it stands for.
size_t Reprinter::keepSource(ArrayRef<LayoutLine> rest) {
  SourceLine home = rest.front().home;
  const SourceLayout::Op *op = home ? source.getOp(*home) : nullptr;
  if (!op)
    return 0;
  ArrayRef<LayoutLine> old =
      beforeFrom.lookup(*home).take_while([&](const LayoutLine &line) {
        return line.source >= home && line.source <= op->lastLine;
      });
  // The op may have moved to another depth.
  auto isSame = [&](size_t at) {
    return old[at].source == rest[at].source &&
           old[at].code.substr(old[0].getIndentation().size()) ==
               rest[at].code.substr(rest[0].getIndentation().size());
  };
  size_t same = 0;
  while (same < std::min(old.size(), rest.size()) && isSame(same))
    ++same;
  bool isWhole = same > 0 && same == old.size() && op->endsLine;
  // The head's text fits only if the entry block's arguments stay where they
  // are.
  bool isHead = same > 0 && old.size() > 1 && op->hasPlainHead &&
                old.front().code.ends_with("{") &&
                old[1].isLabel() == op->startsWithLabel;
  if (!isWhole && !isHead)
    return 0;

  std::string indentation = chooseIndentation(rest.front());
  Passage &passage = passages.emplace_back(Passage{.home = home});
  for (unsigned at = *home; at <= (isWhole ? op->lastLine : op->getHeadEnd());
       ++at) {
    std::string text = (source.lines[at].code + source.lines[at].comment).str();
    if (StringRef own = source.lines[*home].getIndentation();
        !text.empty() && text.starts_with(own))
      text.replace(0, own.size(), indentation);
    passage.lines.push_back(std::move(text));
    isPlaced.set(at);
  }
  return isWhole ? same : 1;
}

void Reprinter::addPrinted(const LayoutLine &line) {
  // This drops the printer's own comments, on a block's predecessors.
  std::string text = line.code.trim().empty()
                         ? ""
                         : chooseIndentation(line) + line.code.trim().str();
  if (line.home) {
    const SourceLayout::Op *op = source.getOp(*line.home);
    for (unsigned at = *line.home; at <= (op ? op->getHeadEnd() : *line.home);
         ++at) {
      if (isPlaced[at] || source.lines[at].code.empty())
        continue;
      text += source.lines[at].comment;
      isPlaced.set(at);
    }
  }
  passages.push_back({{std::move(text)}, line.home});
}

/// Comments wait for the passages that are still in the order of the source.
std::vector<std::string> Reprinter::interleaveComments() {
  std::vector<size_t> withHome, homes;
  for (auto [index, passage] : llvm::enumerate(passages)) {
    if (!passage.home)
      continue;
    withHome.push_back(index);
    homes.push_back(*passage.home);
  }
  llvm::BitVector isInOrder(passages.size());
  for (size_t index : findLongestRise(homes))
    isInOrder.set(withHome[index]);

  std::vector<std::string> result;
  size_t next = 0;
  auto addCommentsBefore = [&](size_t end) {
    for (; next < end; ++next) {
      const LayoutLine &line = source.lines[next];
      if (isPlaced[next])
        continue;
      if (!line.comment.empty())
        result.push_back(
            line.code.empty()
                ? line.comment.str()
                : (line.getIndentation() + line.comment.ltrim()).str());
      else if (line.code.trim().empty() &&
               !(result.empty() || result.back().empty()))
        result.emplace_back();
    }
  };
  for (auto [index, passage] : llvm::enumerate(passages)) {
    if (isInOrder[index])
      addCommentsBefore(*passage.home);
    llvm::append_range(result, passage.lines);
  }
  addCommentsBefore(source.lines.size());
  return result;
}

std::vector<std::string> Reprinter::run() {
  for (ArrayRef<LayoutLine> rest = after; !rest.empty();) {
    if (size_t kept = keepSource(rest))
      rest = rest.drop_front(kept);
    else
      addPrinted(rest.consume_front());
  }
  return interleaveComments();
}

TextEdits bufferlens::reprintFunction(StringRef text, Span lines,
                                      unsigned firstLine, const Printed &before,
                                      const Printed &after) {
  StringRef source = lines.of(text);
  StringRef newline = getNewline(text, lines.begin);
  std::string result =
      llvm::join(Reprinter(source, firstLine, before, after).run(), newline);
  if (source.ends_with("\n"))
    result += newline;
  TextEdits edits = diffLines(source, result);
  for (TextEdit &edit : edits)
    edit.span = edit.span.shifted(static_cast<ptrdiff_t>(lines.begin));
  return edits;
}
