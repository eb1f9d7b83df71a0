// A file's text, with its lines and items kept up to date through edits.
#pragma once

#include "Support/LineIndex.h"
#include "Syntax/Outline.h"

namespace bufferlens {

/// Larger files are refused.
inline constexpr size_t kMaxFileSize = size_t{1} << 30;

class Document {
public:
  explicit Document(std::string contents);
  Document(const Document &other)
      : text(other.text), lines(other.lines), blankedLog(other.blankedLog),
        splitMarker(other.splitMarker), items(other.items) {}
  Document &operator=(const Document &) = delete;

  void replace(Span span, StringRef replacement);

  StringRef getText() const { return text; }
  /// Whether it holds a pass manager's dumps.
  bool isLog() const { return blankedLog.has_value(); }
  /// The text that is read as IR, and that the outline refers to. In a log, all
  /// else is blanks, so offsets are the same in both.
  StringRef getCode() const { return blankedLog ? *blankedLog : text; }
  const LineIndex &getLines() const { return lines; }
  LineColumn getPosition(size_t offset) const {
    return lines.getPosition(text, offset);
  }
  size_t getOffset(LineColumn position) const {
    return lines.getOffset(text, position);
  }
  const Outline &getOutline() const;

  /// The directive comments that contain `marker`, such as "RUN:", in order.
  std::vector<Span> findDirectives(StringRef marker) const;
  /// The lines that lit reads: RUN, DEFINE, REDEFINE and XFAIL.
  SmallVector<StringRef> getRunComments() const;

private:
  void followSplitMarker();

  std::string text;
  LineIndex lines;
  std::optional<std::string> blankedLog;
  /// Empty for the usual one.
  std::string splitMarker;
  std::vector<Item> items;
  mutable std::optional<Outline> outline;
};

} // namespace bufferlens
