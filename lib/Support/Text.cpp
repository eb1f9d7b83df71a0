#include "Support/Text.h"

#include <cassert>
#include <cstring>

using namespace bufferlens;

LogicalResult bufferlens::sortEdits(TextEdits &edits) {
  llvm::stable_sort(edits, [](const TextEdit &a, const TextEdit &b) {
    return a.span < b.span;
  });
  for (size_t i = 1; i < edits.size(); ++i)
    if (edits[i].span.begin < edits[i - 1].span.end)
      return failure();
  return success();
}

std::string bufferlens::applyEdits(StringRef text, ArrayRef<TextEdit> edits) {
  std::string result;
  result.reserve(text.size());
  size_t copied = 0;
  for (const TextEdit &edit : edits) {
    assert(copied <= edit.span.begin && "edits are sorted and do not overlap");
    result += text.slice(copied, edit.span.begin);
    result += edit.text;
    copied = edit.span.end;
  }
  result += text.substr(copied);
  return result;
}

static ptrdiff_t getGrowth(const TextEdit &edit) {
  return static_cast<ptrdiff_t>(edit.text.size() - edit.span.size());
}

TextEdits bufferlens::composeEdits(ArrayRef<TextEdit> first, StringRef between,
                                   ArrayRef<TextEdit> second) {
  TextEdits composed;
  ptrdiff_t growth = 0;
  auto nextOfFirst = [&] {
    return first.empty() ? StringRef::npos : first.front().span.begin + growth;
  };
  auto nextOfSecond = [&] {
    return second.empty() ? StringRef::npos : second.front().span.begin;
  };
  // Each round gathers the edits of both lists that touch in `between`.
  while (!first.empty() || !second.empty()) {
    size_t begin = std::min(nextOfFirst(), nextOfSecond());
    size_t end = begin;
    size_t originalBegin = begin - growth;
    TextEdits inside;
    while (std::min(nextOfFirst(), nextOfSecond()) <= end) {
      if (nextOfFirst() <= end) {
        end = std::max(end, nextOfFirst() + first.front().text.size());
        growth += getGrowth(first.consume_front());
        continue;
      }
      const TextEdit &edit = second.consume_front();
      end = std::max(end, edit.span.end);
      inside.push_back(
          {{edit.span.begin - begin, edit.span.end - begin}, edit.text});
    }
    composed.push_back({{originalBegin, end - growth},
                        applyEdits(between.slice(begin, end), inside)});
  }
  return composed;
}

OffsetMap::OffsetMap(ArrayRef<TextEdit> edits) {
  ptrdiff_t growth = 0;
  for (const TextEdit &edit : edits) {
    size_t begin = edit.span.begin + growth;
    originals.push_back(edit.span);
    replacements.push_back({begin, begin + edit.text.size()});
    growth += getGrowth(edit);
  }
}

static size_t translate(size_t offset, ArrayRef<Span> from, ArrayRef<Span> to) {
  size_t index =
      llvm::partition_point(from, [&](Span s) { return s.begin <= offset; }) -
      from.begin();
  if (index-- == 0)
    return offset;
  return offset < from[index].end ? to[index].begin
                                  : to[index].end + (offset - from[index].end);
}

size_t OffsetMap::toOriginal(size_t edited) const {
  return translate(edited, replacements, originals);
}

size_t OffsetMap::toEdited(size_t original) const {
  return translate(original, originals, replacements);
}

size_t bufferlens::getByteOrderMarkSize(StringRef text) {
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

static bool isBlank(char c) { return c == ' ' || c == '\t'; }

bool bufferlens::isFirstOnLine(StringRef text, size_t offset) {
  while (offset > 0 && isBlank(text[offset - 1]))
    --offset;
  return offset == 0 || text[offset - 1] == '\n';
}

bool bufferlens::isLastOnLine(StringRef text, size_t offset) {
  StringRef rest = text.substr(offset).drop_while(isBlank);
  rest.consume_front("\r");
  return rest.empty() || rest.front() == '\n';
}

size_t bufferlens::findLineStart(StringRef text, size_t offset) {
  // Many times faster than `rfind`, which matters on very long lines.
  const void *newline =
      text.empty() ? nullptr
                   : memrchr(text.data(), '\n', std::min(offset, text.size()));
  return newline ? static_cast<const char *>(newline) - text.data() + 1 : 0;
}

size_t bufferlens::findLineEnd(StringRef text, size_t offset) {
  size_t end = std::min(text.find('\n', offset), text.size());
  return end > offset && text[end - 1] == '\r' ? end - 1 : end;
}

size_t bufferlens::findNextLine(StringRef text, size_t offset) {
  size_t newline = text.find('\n', offset);
  return newline == StringRef::npos ? text.size() : newline + 1;
}

StringRef bufferlens::getIndentation(StringRef text, size_t offset) {
  return text.substr(findLineStart(text, offset)).take_while(isBlank);
}

StringRef bufferlens::getNewline(StringRef text, size_t offset) {
  size_t newline = text.find('\n', offset);
  if (newline == StringRef::npos)
    newline = text.rfind('\n');
  bool crlf =
      newline != StringRef::npos && text.take_front(newline).ends_with("\r");
  return crlf ? "\r\n" : "\n";
}
