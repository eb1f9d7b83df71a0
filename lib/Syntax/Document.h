// A file's text, with its lines and items kept up to date through edits.
#pragma once

#include "Support/LineIndex.h"
#include "Syntax/Outline.h"

namespace bufferlens {

/// Larger files are refused.
inline constexpr size_t kMaxFileSize = size_t{1} << 30;

class Document {
public:
  explicit Document(std::string contents)
      : text(std::move(contents)), lines(text), items(scanItems(text)) {}
  Document(const Document &other)
      : text(other.text), lines(other.lines), items(other.items) {}
  Document &operator=(const Document &) = delete;

  void replace(Span span, StringRef replacement);

  StringRef getText() const { return text; }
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
  SmallVector<StringRef> getRunComments() const;

private:
  std::string text;
  LineIndex lines;
  std::vector<Item> items;
  mutable std::optional<Outline> outline;
};

} // namespace bufferlens
