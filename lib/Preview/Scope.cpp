#include "Preview/Scope.h"

#include "Syntax/UnitSource.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace bufferlens;

static unsigned getLine(const Document &document, size_t offset) {
  return static_cast<unsigned>(document.getLines().getLine(offset));
}

PreviewRequest bufferlens::requestSplit(const Document &document,
                                        const Split &split,
                                        PreviewRequest common) {
  common.text = split.span.of(document.getCode());
  common.firstLine = getLine(document, split.span.begin);
  return common;
}

static bool hasCode(const Item &item) {
  return item.kind == Item::Op &&
         (item.isFunction ? !item.body.empty() : !item.name.empty());
}

std::optional<unsigned> bufferlens::findFunction(const Document &document,
                                                 size_t offset) {
  const Outline &outline = document.getOutline();
  unsigned item = outline.findItem(offset);
  return hasCode(outline.items[item]) ? std::optional(item) : std::nullopt;
}

std::optional<unsigned> bufferlens::findFunctionNamed(const Document &document,
                                                      ArrayRef<Split> splits,
                                                      StringRef name) {
  const Outline &outline = document.getOutline();
  for (const Split &split : splits)
    for (unsigned item = split.firstItem; item < split.endItem; ++item)
      if (hasCode(outline.items[item]) && outline.getName(item) == name)
        return item;
  return std::nullopt;
}

std::optional<unsigned> bufferlens::findFunctionNear(const Document &document,
                                                     size_t offset,
                                                     StringRef name) {
  const Outline &outline = document.getOutline();
  auto getDistance = [here = outline.findItem(offset)](unsigned item) {
    return llvm::AbsoluteDifference(item, here);
  };
  std::optional<unsigned> nearest;
  for (unsigned item = 0; item < outline.items.size(); ++item)
    if (hasCode(outline.items[item]) && outline.getName(item) == name &&
        (!nearest || getDistance(item) < getDistance(*nearest)))
      nearest = item;
  return nearest;
}

PreviewRequest bufferlens::requestFunction(const Document &document,
                                           unsigned item,
                                           PreviewRequest common) {
  const Outline &outline = document.getOutline();
  Span code = outline.items[item].locate(outline.items[item].code);
  common.focus = {getLine(document, code.begin), getLine(document, code.end)};
  return requestSplit(document, outline.getSplit(item), std::move(common));
}

/// A plan leaves out the body of a function in another module, such as a
/// kernel. Here it stays, and so must all that it refers to.
static DenseSet<unsigned> findNeededItems(const Outline &outline,
                                          unsigned item) {
  const Split &split = outline.getSplit(item);
  DenseSet<unsigned> needed;
  SetVector<unsigned> functions;
  functions.insert(item);
  for (size_t next = 0; next < functions.size(); ++next) {
    UnitPlan plan(outline, outline.unitOf[functions[next]],
                  [](unsigned) { return true; });
    functions.insert_range(plan.getStubs());
    for (unsigned index = split.firstItem; index < split.endItem; ++index)
      if (plan.includes(index))
        needed.insert(index);
  }
  return needed;
}

PreviewRequest bufferlens::requestFunctionAlone(const Document &document,
                                                unsigned item,
                                                PreviewRequest common) {
  const Outline &outline = document.getOutline();
  const Split &split = outline.getSplit(item);
  DenseSet<unsigned> needed = findNeededItems(outline, item);
  PreviewRequest request = requestFunction(document, item, std::move(common));
  request.text.clear();
  for (unsigned index = split.firstItem; index < split.endItem; ++index) {
    const Item &other = outline.items[index];
    StringRef text = other.getSpan().of(outline.text);
    // The deallocation pipeline must see this name if it is taken.
    if (needed.contains(index) || other.kind == Item::Resources ||
        outline.getName(index).starts_with("dealloc_helper"))
      request.text += text;
    else
      request.text.append(text.count('\n'), '\n');
  }
  return request;
}
