#include "Cli/Reporter.h"
#include "Engine/Settings.h"

#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using namespace bufferlens;

/// A longer line is cut down to this many bytes around the finding.
static constexpr size_t kMaxShownBytes = 240;

LineColumn bufferlens::getUserPosition(const Document &document,
                                       size_t offset) {
  LineColumn position = document.getPosition(offset);
  if (position.line == 0 && position.column > 0 &&
      getByteOrderMarkSize(document.getText()) > 0)
    --position.column;
  return {position.line + 1, position.column + 1};
}

/// Keeps control characters in a file from steering the terminal.
static std::string makePrintable(StringRef text) {
  std::string printable = text.str();
  for (char &c : printable)
    if ((c >= 0 && c < ' ' && c != '\t' && c != '\n') || c == '\x7F')
      c = ' ';
  return printable;
}

/// As wide as `text`, with its tabs.
static std::string fillWidth(StringRef text, char fill) {
  std::string filled;
  for (StringRef part : llvm::split(text, '\t')) {
    int width = llvm::sys::unicode::columnWidthUTF8(part);
    filled.append(width < 0 ? part.size() : width, fill) += '\t';
  }
  filled.pop_back();
  return filled;
}

void bufferlens::printTable(raw_ostream &out,
                            ArrayRef<std::vector<std::string>> rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const std::vector<std::string> &row : rows)
    for (auto [width, cell] : llvm::zip_equal(widths, row))
      width = std::max(width, cell.size());
  for (const std::vector<std::string> &row : rows) {
    std::string line(widths.front() - row.front().size(), ' ');
    line += row.front();
    for (auto [width, cell] : llvm::drop_begin(llvm::zip_equal(widths, row)))
      line.append("  " + cell).append(width - cell.size(), ' ');
    out << makePrintable(StringRef(line).rtrim()) << "\n";
  }
}

namespace {
class TextReporter : public Reporter {
public:
  explicit TextReporter(raw_ostream &out) : out(out) {}

  void addFile(StringRef path, const Document &document,
               ArrayRef<Finding> findings) override;

private:
  void printExcerpt(StringRef text, Span span);

  raw_ostream &out;
};
} // namespace

void TextReporter::printExcerpt(StringRef text, Span span) {
  auto atCharacter = [&](size_t offset) {
    while (offset < text.size() && (text[offset] & 0xC0) == 0x80)
      ++offset;
    return offset;
  };
  size_t from = span.begin - std::min(span.begin, kMaxShownBytes / 2);
  size_t newline = text.slice(from, span.begin).rfind('\n');
  bool isCutBefore = newline == StringRef::npos && from > 0;
  Span shown = {atCharacter(from + (newline + 1)), 0};
  if (shown.begin == 0)
    shown.begin = getByteOrderMarkSize(text);
  StringRef reach = text.take_front(atCharacter(shown.begin + kMaxShownBytes));
  shown.end = findLineEnd(reach, span.begin);
  bool isCutAfter = shown.end == reach.size() && reach.size() < text.size();

  std::string marks = fillWidth(
      makePrintable(text.slice(span.begin, std::min(span.end, shown.end))),
      '~');
  out << (isCutBefore ? "..." : "") << makePrintable(shown.of(text))
      << (isCutAfter ? "..." : "") << "\n"
      << (isCutBefore ? "   " : "")
      << fillWidth(makePrintable(text.slice(shown.begin, span.begin)), ' ');
  llvm::WithColor(out, raw_ostream::GREEN, /*Bold=*/true)
      << "^" << StringRef(marks).substr(1);
  out << "\n";
}

void TextReporter::addFile(StringRef path, const Document &document,
                           ArrayRef<Finding> findings) {
  auto printHead = [&](Span span, StringRef kind, raw_ostream::Colors colour) {
    LineColumn position = getUserPosition(document, span.begin);
    llvm::WithColor(out, raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << path << ":" << position.line << ":" << position.column << ": ";
    llvm::WithColor(out, colour, /*Bold=*/true) << kind << ": ";
  };
  for (const Finding &finding : findings) {
    printHead(finding.span, getSeverityName(finding.severity),
              finding.severity == Severity::Error     ? raw_ostream::RED
              : finding.severity == Severity::Warning ? raw_ostream::MAGENTA
                                                      : raw_ostream::BLUE);
    out << makePrintable(finding.message) << " [" << finding.rule << "]\n";
    printExcerpt(document.getCode(), finding.span);
    for (const Note &note : finding.notes) {
      printHead(note.span, "note", raw_ostream::CYAN);
      out << makePrintable(note.message) << "\n";
    }
    if (finding.fix) {
      llvm::WithColor(out, raw_ostream::GREEN, /*Bold=*/true)
          << (finding.fix->safe ? "fix: " : "unsafe fix: ");
      out << makePrintable(finding.fix->title) << "\n";
    }
  }
}

std::unique_ptr<Reporter> bufferlens::createTextReporter(raw_ostream &out) {
  return std::make_unique<TextReporter>(out);
}
