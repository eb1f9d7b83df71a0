#include "Syntax/Document.h"

#include "Syntax/Log.h"
#include "Syntax/SplitMarker.h"

using namespace bufferlens;

Document::Document(std::string contents)
    : text(std::move(contents)), lines(text), blankedLog(blankLog(text)),
      items(scanItems(getCode())) {
  followSplitMarker();
}

void Document::followSplitMarker() {
  std::string wanted = findSplitMarker(getRunComments());
  if (wanted == splitMarker)
    return;
  splitMarker = std::move(wanted);
  items.clear();
  rescanItems(items, getCode(), {}, text.size(), splitMarker);
}

/// The one stretch of `before` that must be replaced to get `after`.
static Span findChange(StringRef before, StringRef after) {
  size_t begin =
      std::mismatch(before.begin(), before.end(), after.begin(), after.end())
          .first -
      before.begin();
  size_t kept = std::mismatch(before.rbegin(), before.rend() - begin,
                              after.rbegin(), after.rend() - begin)
                    .first -
                before.rbegin();
  return {begin, before.size() - kept};
}

void Document::replace(Span span, StringRef replacement) {
  assert(span.begin <= span.end && span.end <= text.size());
  outline.reset();
  lines.replace(span, replacement);
  text.replace(span.begin, span.size(), replacement);

  size_t newSize = replacement.size();
  Span editedLines = {findLineStart(text, span.begin),
                      findLineEnd(text, span.begin + newSize)};
  if (blankedLog || editedLines.of(text).contains(kBannerWords)) {
    // An edit can make IR of lines far from it, or the reverse.
    std::optional<std::string> before =
        std::exchange(blankedLog, blankLog(text));
    if (before) {
      span = findChange(*before, getCode());
      newSize = span.size() + text.size() - before->size();
    } else if (blankedLog) {
      items.clear();
    }
  }
  rescanItems(items, getCode(), span, newSize, splitMarker);
  followSplitMarker();
}

const Outline &Document::getOutline() const {
  if (!outline)
    outline.emplace(getCode(), items);
  return *outline;
}

std::vector<Span> Document::findDirectives(StringRef marker) const {
  std::vector<Span> found;
  for (const Item &item : items)
    for (Span comment : item.directives)
      if (item.read(comment, text).contains(marker))
        found.push_back(item.locate(comment));
  return found;
}

SmallVector<StringRef> Document::getRunComments() const {
  SmallVector<StringRef> comments;
  for (const Item &item : items)
    for (Span comment : item.directives)
      if (isLitComment(item.read(comment, text)))
        comments.push_back(item.read(comment, text));
  return comments;
}
