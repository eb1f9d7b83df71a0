// Converts between byte offsets and lines with columns.
#pragma once

#include "Support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace bufferlens {

/// Both count from 0; the column is in UTF-16 units.
struct LineColumn {
  size_t line = 0;
  size_t column = 0;

  bool operator==(const LineColumn &) const = default;
};

class LineIndex {
public:
  explicit LineIndex(StringRef text);

  /// Follows an edit without reading the rest of the text.
  void replace(Span span, StringRef replacement);

  size_t getLine(size_t offset) const;
  size_t getLineStart(size_t line) const { return starts[line]; }

  LineColumn getPosition(StringRef text, size_t offset) const;
  /// A place past the end of its line, or of the text, means that end.
  size_t getOffset(StringRef text, LineColumn position) const;

private:
  std::vector<size_t> starts = {0};
  /// For each long line that was asked about, the column after every
  /// `kCheckpointBytes` of it, so that many positions on it stay cheap.
  mutable DenseMap<size_t, std::vector<size_t>> checkpoints;
};

size_t countUtf16Units(StringRef utf8);

} // namespace bufferlens
