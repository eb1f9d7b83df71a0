#include "Syntax/Document.h"

using namespace bufferlens;

void Document::replace(Span span, StringRef replacement) {
  assert(span.begin <= span.end && span.end <= text.size());
  outline.reset();
  lines.replace(span, replacement);
  text.replace(span.begin, span.size(), replacement);
  rescanItems(items, text, span, replacement.size());
}

const Outline &Document::getOutline() const {
  if (!outline)
    outline.emplace(text, items);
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
  for (Span comment : findDirectives("RUN:"))
    comments.push_back(comment.of(text));
  return comments;
}
