#include "Navigation/Structure.h"

#include "Syntax/SyntaxTree.h"

using namespace bufferlens;

std::vector<Fold> bufferlens::findFolds(const Outline &outline) {
  std::vector<Fold> folds;
  for (const Split &split : outline.splits) {
    if (split.firstItem > 0 &&
        outline.items[split.firstItem - 1].kind == Item::Split) {
      const Item &marker = outline.items[split.firstItem - 1];
      folds.push_back(
          {Fold::Split,
           {marker.locate(marker.code).begin,
            outline.text.take_front(split.span.end).rtrim().size()}});
    }
    SmallVector<size_t> open;
    Lexer lexer(outline.text, split.span);
    for (Token token = lexer.nextOrComment(); !token.is(Token::End);
         token = lexer.nextOrComment()) {
      if (token.is('{'))
        open.push_back(token.offset);
      if (token.is('}') && !open.empty())
        folds.push_back({Fold::Braces, {open.pop_back_val(), token.offset}});
      if (token.is(Token::Resources))
        folds.push_back({Fold::Braces, token.getSpan()});
      if (!token.is(Token::Comment) || !token.startsLine)
        continue;
      bool continuesRun = !folds.empty() &&
                          folds.back().kind == Fold::Comments &&
                          findNextLine(outline.text, folds.back().span.end) ==
                              findLineStart(outline.text, token.offset);
      if (continuesRun)
        folds.back().span.end = token.getEnd();
      else
        folds.push_back({Fold::Comments, token.getSpan()});
    }
  }
  return folds;
}

static void addColourings(const Item &item, StringRef text,
                          std::vector<Colouring> &colourings) {
  SyntaxTree tree(text, item);
  DenseSet<size_t> results;
  walkStatements(tree.statements, [&](const Statement &statement, auto) {
    for (const OpHead::ResultGroup &group : statement.head.results)
      results.insert(group.name.begin);
  });

  // A name that no op has as its result is an argument of a region or a block.
  DenseSet<StringRef> resultNames;
  Span ownName = item.locate(item.name);
  tree.walkTokens([&](const Token &token, const Statement *owner) {
    auto add = [&](Colouring::Kind kind, bool isDefinition = false) {
      colourings.push_back({token.getSpan(), kind, isDefinition});
    };
    bool isOwnName = !ownName.empty() && token.getSpan().contains(ownName);
    if (results.contains(token.offset))
      resultNames.insert(token.getName());
    if (token.is(Token::Value))
      add(resultNames.contains(token.getName()) ? Colouring::Value
                                                : Colouring::Argument,
          results.contains(token.offset));
    else if (token.is(Token::Block))
      add(Colouring::Block, token.startsLine);
    else if (token.is(Token::Symbol))
      add(Colouring::Symbol, isOwnName);
    else if (token.is(Token::Type))
      add(Colouring::Type, isOwnName);
    else if (token.is(Token::Attribute))
      add(Colouring::Attribute, isOwnName);
    else if (owner && owner->head.name.offset == token.offset &&
             (token.is(Token::Word) || token.is(Token::String)))
      add(Colouring::Op);
  });
}

std::vector<Colouring> bufferlens::findColourings(const Outline &outline,
                                                  Span range) {
  std::vector<Colouring> colourings;
  for (const Item &item :
       outline.items.drop_front(outline.findItem(range.begin))) {
    if (item.offset > range.end)
      break;
    if (!item.isTooDeep && item.kind != Item::Split)
      addColourings(item, outline.text, colourings);
  }
  return colourings;
}
