#include "Navigation/Names.h"
#include "Navigation/SymbolTree.h"
#include "Syntax/Grammar.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static bool isAlias(StringRef text, const Token &token) {
  return (token.is(Token::Attribute) || token.is(Token::Type)) &&
         !token.text.contains('.') &&
         !text.substr(token.getEnd()).starts_with("<");
}

bool bufferlens::isGlobalName(StringRef text, const Token &token) {
  return token.is(Token::Symbol) || isAlias(text, token) ||
         isSymbolName(text, token);
}

Span bufferlens::getBareName(StringRef text, Span mention) {
  StringRef name = mention.of(text);
  mention.begin += StringRef("%^@#!").contains(name.front());
  bool isQuoted = name.ends_with("\"");
  return {mention.begin + isQuoted, mention.end - isQuoted};
}

bool bufferlens::isValidName(StringRef mention, StringRef name) {
  bool isSymbol = StringRef("@\"").contains(mention.front());
  StringRef marks = isSymbol                                    ? "_$."
                    : StringRef("#!").contains(mention.front()) ? "_$-"
                                                                : "_$.-";
  if (name.empty() || llvm::isDigit(name.front()))
    return !name.empty() && !isSymbol && llvm::all_of(name, llvm::isDigit);
  return (!isSymbol || llvm::isAlpha(name.front()) || name.front() == '_') &&
         llvm::all_of(name, [&](char c) {
           return llvm::isAlnum(c) || marks.contains(c);
         });
}

/// Visits the items of a split that have `name` in one of their lists.
static void forEachUser(const Outline &outline, const Split &split,
                        std::vector<Span> Item::*list, StringRef name,
                        function_ref<void(const Item &)> visit) {
  for (const Item &item :
       outline.items.slice(split.firstItem, split.endItem - split.firstItem))
    if (llvm::any_of(item.*list, [&](Span mention) {
          return unescapeName(item.read(mention, outline.text)) == name;
        }))
      visit(item);
}

static std::optional<NameInfo> findAlias(const Outline &outline,
                                         const Split &split, const Token &token,
                                         bool withMentions, StringRef newName) {
  ArrayRef<unsigned> definitions = lookUp(split.aliases, token.text);
  if (definitions.empty())
    return std::nullopt;
  const Item &alias = outline.items[definitions.front()];
  NameInfo info{token.getSpan(), alias.locate(alias.name)};
  std::string wanted = token.text.front() + newName.str();
  if (wanted != token.text && split.aliases.contains(wanted))
    info.objection = "'" + wanted + "' is already defined";
  if (withMentions)
    forEachUser(outline, split, &Item::aliases, token.text, [&](auto &item) {
      for (const Token &other : tokenize(outline.text, item.locate(item.code)))
        if (other.text == token.text && isAlias(outline.text, other))
          info.mentions.push_back(other.getSpan());
    });
  return info;
}

namespace {
struct Resolution {
  const SymbolNode *table = nullptr;
  const SymbolNode *symbol = nullptr;
};
} // namespace

/// Of the last of `tokens`, which may end a path such as `@a::@b`.
static Resolution resolve(const SymbolNode &root, ArrayRef<Token> tokens) {
  SmallVector<const SymbolNode *> scopes =
      findEnclosing(root, tokens.back().offset);
  if (scopes.size() > 1 && scopes.back()->nameSpan == tokens.back().getSpan())
    return {scopes[scopes.size() - 2], scopes.back()};

  size_t first = tokens.size() - 1;
  while (first >= 3 && tokens[first - 1].is(':') && tokens[first - 2].is(':') &&
         tokens[first - 3].is(Token::Symbol))
    first -= 3;
  for (const SymbolNode *scope : llvm::reverse(scopes)) {
    Resolution found{nullptr, scope};
    for (size_t i = first; found.symbol && i < tokens.size(); i += 3)
      found = {found.symbol,
               found.symbol->lookUp(unescapeName(tokens[i].getName()))};
    if (found.symbol)
      return found;
  }
  return {};
}

static std::optional<NameInfo> findSymbol(const Outline &outline,
                                          const Split &split,
                                          const Token &token, bool withMentions,
                                          StringRef newName) {
  SymbolNode root = buildSymbolTree(outline, split);
  auto [table, symbol] = resolve(
      root, tokenize(outline.text, {findLineStart(outline.text, token.offset),
                                    token.getEnd()}));
  if (!symbol)
    return std::nullopt;
  NameInfo info{token.getSpan(), symbol->nameSpan, {symbol->nameSpan}};
  if (newName != symbol->name && table->lookUp(newName))
    info.objection = "'@" + newName.str() + "' is already defined";
  if (!withMentions)
    return info;
  forEachUser(
      outline, split, &Item::symbols, symbol->name, [&](const Item &item) {
        std::vector<Token> tokens =
            tokenize(outline.text, item.locate(item.code));
        for (auto [index, other] : llvm::enumerate(tokens))
          if (other.is(Token::Symbol) &&
              unescapeName(other.getName()) == symbol->name &&
              other.getSpan() != info.definition &&
              resolve(root, ArrayRef(tokens).take_front(index + 1)).symbol ==
                  symbol)
            info.mentions.push_back(other.getSpan());
      });
  llvm::sort(info.mentions);
  return info;
}

std::optional<NameInfo> bufferlens::findGlobalName(const Outline &outline,
                                                   size_t offset,
                                                   bool withMentions,
                                                   StringRef newName) {
  Token token = findToken(outline.text, offset);
  if (!isGlobalName(outline.text, token))
    return std::nullopt;
  const Split &split = outline.getSplit(outline.findItem(token.offset));
  return (isAlias(outline.text, token) ? findAlias : findSymbol)(
      outline, split, token, withMentions, newName);
}

const SymbolNode *bufferlens::resolveSymbol(const SymbolNode &root,
                                            ArrayRef<Token> tokens) {
  return resolve(root, tokens).symbol;
}
