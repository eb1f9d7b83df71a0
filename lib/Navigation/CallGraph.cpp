#include "Navigation/CallGraph.h"

#include "Navigation/Names.h"

using namespace bufferlens;

CallGraph::CallGraph(const Outline &outline, size_t offset)
    : outline(outline),
      root(buildSymbolTree(outline,
                           outline.getSplit(outline.findItem(offset)))) {}

const SymbolNode *CallGraph::findEnclosingFunction(size_t offset) const {
  SmallVector<const SymbolNode *> nodes = findEnclosing(root, offset);
  for (const SymbolNode *node : llvm::reverse(nodes))
    if (node->isFunction && !node->name.empty())
      return node;
  return nullptr;
}

void CallGraph::forEachCall(
    Span span,
    function_ref<void(const SymbolNode *, const SymbolNode *, Span)> visit)
    const {
  for (const Item &item :
       outline.items.drop_front(outline.findItem(span.begin))) {
    if (item.offset >= span.end)
      break;
    std::vector<Token> tokens = tokenize(outline.text, item.locate(item.code));
    for (auto [index, token] : llvm::enumerate(tokens)) {
      if (!token.is(Token::Symbol) || !span.contains(token.offset))
        continue;
      const SymbolNode *callee =
          resolveSymbol(root, ArrayRef(tokens).take_front(index + 1));
      const SymbolNode *caller = findEnclosingFunction(token.offset);
      if (caller && callee && callee->isFunction &&
          callee->nameSpan != token.getSpan())
        visit(caller, callee, token.getSpan());
    }
  }
}

const SymbolNode *CallGraph::findFunction(size_t offset) const {
  const SymbolNode *found = findEnclosingFunction(offset);
  forEachCall(findToken(outline.text, offset).getSpan(),
              [&](auto, const SymbolNode *callee, Span) { found = callee; });
  return found;
}

CallGraph::Calls CallGraph::getCallers(const SymbolNode &function) const {
  Calls calls;
  forEachCall(root.span, [&](auto *caller, auto *callee, Span reference) {
    if (callee == &function)
      calls[caller].push_back(reference);
  });
  return calls;
}

CallGraph::Calls CallGraph::getCallees(const SymbolNode &function) const {
  Calls calls;
  forEachCall(function.span, [&](auto *caller, auto *callee, Span reference) {
    if (caller == &function)
      calls[callee].push_back(reference);
  });
  return calls;
}
