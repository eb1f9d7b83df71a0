// What holds of the syntax tree of any text. The unit tests and the fuzzer both
// check it. Each function returns the first thing that does not hold, or "".
#pragma once

#include "Syntax/Document.h"
#include "Syntax/SyntaxTree.h"

namespace bufferlens {

inline StringRef checkItems(StringRef text, ArrayRef<Item> items) {
  size_t offset = items.front().offset;
  if (offset != getByteOrderMarkSize(text))
    return "the items begin with the text";
  for (const Item &item : items) {
    if (item.offset != offset)
      return "each item begins where the last one ended";
    for (Span part :
         {item.code, item.opName, item.name, item.symbol, item.body})
      if (part.begin > part.end || part.end > item.size)
        return "an item holds its parts";
    offset = item.getSpan().end;
  }
  return offset == text.size() ? "" : "the items reach the end";
}

inline StringRef checkNesting(ArrayRef<Statement> statements, Span outer) {
  for (const Statement &statement : statements) {
    if (statement.span.begin >= statement.span.end ||
        !outer.contains(statement.span))
      return "statements are in order, inside their region";
    outer.begin = statement.span.end;
    Span rest = statement.span;
    if (!rest.contains(statement.head.name.getSpan()))
      return "a statement holds its name";
    for (const RegionSyntax &region : statement.regions) {
      if (region.span.begin > region.span.end || !rest.contains(region.span))
        return "regions are in order, inside their statement";
      rest.begin = region.span.end;
      for (const BlockLabel &label : region.labels)
        if (!region.span.contains(label.span) ||
            findStatement(region.statements, label.span.begin))
          return "a label is in its region, between statements";
      if (StringRef broken = checkNesting(region.statements, region.span);
          !broken.empty())
        return broken;
    }
  }
  return "";
}

inline StringRef checkTree(const SyntaxTree &tree) {
  if (StringRef broken = checkNesting(tree.statements, tree.span);
      !broken.empty())
    return broken;
  Lexer lexer(tree.text, tree.span);
  bool isLossless = true;
  bool isAllPlaced = true;
  DenseSet<size_t> strays;
  for (Span brace : tree.strayBraces)
    strays.insert(brace.begin);
  tree.walkTokens([&](const Token &token, const Statement *owner) {
    isLossless &= lexer.nextOrComment().getSpan() == token.getSpan();
    isAllPlaced &=
        owner || token.is(Token::Comment) || strays.contains(token.offset);
  });
  if (!isLossless || !lexer.nextOrComment().is(Token::End))
    return "the tree gives back each token and comment once, in order";
  return isAllPlaced ? "" : "each token is in a statement, or is a stray brace";
}

/// The tree is a function of the text and the items, so equal items are enough.
inline StringRef checkDocument(const Document &document) {
  StringRef text = document.getCode();
  ArrayRef<Item> items = document.getOutline().items;
  Document fresh(document.getText().str());
  if (text != fresh.getCode() || items != fresh.getOutline().items)
    return "the items after edits are those of a fresh scan";
  StringRef broken = checkItems(text, items);
  return broken.empty() ? checkTree(SyntaxTree(text, items)) : broken;
}

} // namespace bufferlens
