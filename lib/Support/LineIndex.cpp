#include "Support/LineIndex.h"

using namespace bufferlens;

static constexpr size_t kCheckpointBytes = 256;

static void appendLineStarts(StringRef text, size_t base,
                             std::vector<size_t> &starts) {
  for (size_t at = text.find('\n'); at != StringRef::npos;
       at = text.find('\n', at + 1))
    starts.push_back(base + at + 1);
}

/// A character's units are all counted at its first byte.
static unsigned getUtf16Units(unsigned char byte) {
  return static_cast<unsigned>((byte & 0xC0) != 0x80) +
         static_cast<unsigned>(byte >= 0xF0);
}

size_t bufferlens::countUtf16Units(StringRef utf8) {
  size_t units = 0;
  for (char byte : utf8)
    units += getUtf16Units(byte);
  return units;
}

LineIndex::LineIndex(StringRef text) { appendLineStarts(text, 0, starts); }

void LineIndex::replace(Span span, StringRef replacement) {
  checkpoints.clear();
  auto first = llvm::upper_bound(starts, span.begin);
  auto last = llvm::upper_bound(starts, span.end);
  for (size_t &start : llvm::make_range(last, starts.end()))
    start += replacement.size() - span.size();
  std::vector<size_t> added;
  appendLineStarts(replacement, span.begin, added);
  starts.insert(starts.erase(first, last), added.begin(), added.end());
}

size_t LineIndex::getLine(size_t offset) const {
  return llvm::upper_bound(starts, offset) - starts.begin() - 1;
}

LineColumn LineIndex::getPosition(StringRef text, size_t offset) const {
  size_t line = getLine(offset);
  StringRef before = text.slice(starts[line], offset);
  size_t count = before.size() / kCheckpointBytes;
  size_t column = countUtf16Units(before.substr(count * kCheckpointBytes));
  if (count == 0)
    return {line, column};
  std::vector<size_t> &columns = checkpoints[line];
  for (size_t i = columns.size(); i < count; ++i)
    columns.push_back(
        (i == 0 ? 0 : columns.back()) +
        countUtf16Units(before.substr(i * kCheckpointBytes, kCheckpointBytes)));
  return {line, columns[count - 1] + column};
}

size_t LineIndex::getOffset(StringRef text, LineColumn position) const {
  if (position.line >= starts.size())
    return text.size();
  size_t offset = starts[position.line];
  size_t end = findLineEnd(text, offset);
  for (size_t column = 0; offset < end; ++offset) {
    column += getUtf16Units(text[offset]);
    if (column > position.column)
      break;
  }
  return offset;
}
