// Byte ranges and edits of a text.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace bufferlens {

/// The bytes from `begin` up to, but not including, `end`.
struct Span {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(size_t offset) const { return begin <= offset && offset < end; }
  bool contains(Span other) const {
    return begin <= other.begin && other.end <= end;
  }
  /// Also true at the end, where a cursor stands after typing.
  bool touches(size_t offset) const { return begin <= offset && offset <= end; }
  bool touches(Span other) const {
    return begin <= other.end && other.begin <= end;
  }
  Span shifted(ptrdiff_t by) const { return {begin + by, end + by}; }
  StringRef of(StringRef text) const { return text.slice(begin, end); }
  auto operator<=>(const Span &) const = default;

  BUFFERLENS_FIELDS(Span, begin, end)
};

struct TextEdit {
  Span span;
  std::string text;

  bool operator==(const TextEdit &) const = default;
  BUFFERLENS_FIELDS(TextEdit, span, text)
};

/// Sorted by position, and not overlapping.
using TextEdits = std::vector<TextEdit>;

/// Sorts the edits, keeping the order of insertions at one place. Fails if two
/// overlap.
LogicalResult sortEdits(TextEdits &edits);

std::string applyEdits(StringRef text, ArrayRef<TextEdit> edits);

/// The edits of a text that equal `first` followed by `second`; `between` is
/// that text after `first`.
TextEdits composeEdits(ArrayRef<TextEdit> first, StringRef between,
                       ArrayRef<TextEdit> second);

/// Translates offsets between a text and the same text after some edits. An
/// offset inside a replaced stretch goes to the start of its counterpart.
class OffsetMap {
public:
  OffsetMap() = default;
  explicit OffsetMap(ArrayRef<TextEdit> edits);

  size_t toOriginal(size_t edited) const;
  size_t toEdited(size_t original) const;
  Span toOriginal(Span edited) const {
    return {toOriginal(edited.begin), toOriginal(edited.end)};
  }

private:
  std::vector<Span> originals;
  std::vector<Span> replacements;
};

/// 3 if `text` starts with UTF-8's byte-order mark, which MLIR refuses; else 0.
size_t getByteOrderMarkSize(StringRef text);
inline StringRef dropByteOrderMark(StringRef text) {
  return text.drop_front(getByteOrderMarkSize(text));
}

/// Whether only blanks stand between the start of its line and `offset`. Unlike
/// the functions below, these two are quick on a line of any length.
bool isFirstOnLine(StringRef text, size_t offset);
/// Whether only blanks stand between `offset` and the end of its line.
bool isLastOnLine(StringRef text, size_t offset);

/// The offset of the first byte of the line that holds `offset`.
size_t findLineStart(StringRef text, size_t offset);
/// The offset of that line's "\n" or "\r\n", or the end of the text.
size_t findLineEnd(StringRef text, size_t offset);
/// The offset just past that line's "\n", or the end of the text.
size_t findNextLine(StringRef text, size_t offset);
/// The blanks that the line holding `offset` starts with.
StringRef getIndentation(StringRef text, size_t offset);
/// How the line at `offset`, or else the one before it, ends.
StringRef getNewline(StringRef text, size_t offset);

} // namespace bufferlens
