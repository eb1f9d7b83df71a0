#include "Navigation/Selection.h"

#include "Syntax/SyntaxTree.h"

using namespace bufferlens;

/// Adds each pair of brackets, and what it holds. `memref<4xf32>` is one piece.
static void addBrackets(ArrayRef<Token> tokens, std::vector<Span> &spans) {
  SmallVector<size_t> open;
  for (auto [index, token] : llvm::enumerate(tokens)) {
    if (token.isAnyOf("([{<"))
      open.push_back(index);
    size_t kind = StringRef(")]}>").find(token.text);
    if (open.empty() || !token.isAnyOf(")]}>") ||
        !tokens[open.back()].is("([{<"[kind]))
      continue;
    size_t first = open.pop_back_val();
    if (index > first + 1)
      spans.push_back({tokens[first + 1].offset, tokens[index - 1].getEnd()});
    bool isNamed = token.is('>') && first > 0 &&
                   tokens[first - 1].getEnd() == tokens[first].offset;
    spans.push_back({tokens[first - isNamed].offset, token.getEnd()});
  }
}

static void addSyntax(StringRef text, const Item &item, size_t offset,
                      std::vector<Span> &spans) {
  SyntaxTree tree(text, item);
  walkStatements(tree.statements, [&](const Statement &statement, auto) {
    if (!statement.span.touches(offset))
      return;
    spans.push_back(statement.span);
    addBrackets(statement.getOwnTokens(text), spans);
    for (const RegionSyntax &region : statement.regions) {
      spans.push_back(region.span);
      if (!region.statements.empty())
        spans.push_back({region.statements.front().span.begin,
                         region.statements.back().span.end});
    }
  });
}

std::vector<Span> bufferlens::findSelections(const Outline &outline,
                                             size_t offset) {
  unsigned index = outline.findItem(offset);
  const Item &item = outline.items[index];
  std::vector<Span> spans = {findToken(outline.text, offset).getSpan(),
                             outline.getSplit(index).span,
                             {0, outline.text.size()}};
  if (!item.isTooDeep && (item.kind == Item::Op || item.kind == Item::Alias))
    addSyntax(outline.text, item, offset, spans);
  auto getCode = [&](unsigned at) {
    return outline.items[at].locate(outline.items[at].code);
  };
  bool isBrace = item.kind == Item::Open || item.kind == Item::Close;
  for (const Scope *scope = isBrace ? &outline.getInnerScope(index)
                                    : &outline.getScope(index);
       scope->parent != kNone; scope = &outline.scopes[scope->parent])
    if (scope->closeItem != kNone)
      spans.push_back(
          {getCode(scope->openItem).begin, getCode(scope->closeItem).end});

  std::erase_if(
      spans, [&](Span span) { return span.empty() || !span.touches(offset); });
  llvm::stable_sort(spans, [](Span a, Span b) { return a.size() < b.size(); });
  std::vector<Span> nested;
  for (Span span : spans)
    if (nested.empty() ||
        (span != nested.back() && span.contains(nested.back())))
      nested.push_back(span);
  return nested;
}
