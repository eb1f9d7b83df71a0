#include "Navigation/SymbolTree.h"

#include "Syntax/Syntax.h"

using namespace bufferlens;

const SymbolNode *SymbolNode::lookUp(StringRef member) const {
  auto found = indices.find(member);
  return found == indices.end() ? nullptr : &members[found->second];
}

static void adopt(SymbolNode &parent, SymbolNode member) {
  if (!member.name.empty())
    parent.indices.try_emplace(member.name, parent.members.size());
  parent.members.push_back(std::move(member));
}

/// `op keyword... @name`, or `sym_name = "name"`.
static const Token *findDefinedName(const Statement &statement,
                                    ArrayRef<Token> tokens, bool mayBeUse) {
  for (size_t i = 2; i < tokens.size(); ++i)
    if (tokens[i - 2].getName() == "sym_name" && tokens[i].is(Token::String))
      return &tokens[i];
  tokens = tokens.drop_while(
      [](const Token &t) { return t.is(Token::Word) || t.is(Token::String); });
  bool isDefinition = !tokens.empty() && tokens.front().is(Token::Symbol) &&
                      statement.head.results.empty() &&
                      !statement.head.name.text.contains("call") &&
                      (!mayBeUse || isContainerName(statement.head.name.text));
  return isDefinition ? tokens.data() : nullptr;
}

/// `text` is that of one item, which starts at `base` in the document.
static void addStatements(StringRef text, size_t base,
                          ArrayRef<Statement> statements, bool isCode,
                          SymbolNode &parent) {
  for (const Statement &statement : statements) {
    std::vector<Token> tokens = statement.getOwnTokens(text);
    const Token &op = statement.head.name;
    const Token *name = findDefinedName(statement, tokens, isCode);
    bool isContainer = isContainerName(op.getName());
    SymbolNode node{.opName = op.getSpan().shifted(base),
                    .span = statement.span.shifted(base)};
    if (name) {
      node.name = unescapeName(name->getName());
      node.nameSpan = name->getSpan().shifted(base);
      node.isFunction = isFunctionName(op.getName()) ||
                        (name != &tokens.back() && name[1].is('('));
    }
    bool isNode = name || isContainer;
    for (const RegionSyntax &region : statement.regions)
      addStatements(text, base, region.statements,
                    !isContainer && (isCode || node.isFunction),
                    isNode ? node : parent);
    if (isNode)
      adopt(parent, std::move(node));
  }
}

static void setName(const Outline &outline, const Item &item,
                    SymbolNode &node) {
  if (item.name.empty())
    return;
  node.name = unescapeName(item.read(item.name, outline.text));
  node.nameSpan = item.locate(item.name);
  bool isQuoted = outline.text[node.nameSpan.begin - 1] == '"';
  node.nameSpan.begin -= isQuoted;
  node.nameSpan.end += isQuoted;
  node.nameSpan.begin -= outline.text[node.nameSpan.begin - 1] == '@';
}

SymbolNode bufferlens::buildSymbolTree(const Outline &outline,
                                       const Split &split) {
  std::vector<SymbolNode> open(1);
  open.front().span = split.span;
  auto close = [&](size_t end) {
    SymbolNode module = std::move(open.back());
    open.pop_back();
    module.span.end = end;
    adopt(open.back(), std::move(module));
  };
  for (const Item &item :
       outline.items.slice(split.firstItem, split.endItem - split.firstItem)) {
    StringRef code = item.read(item.code, outline.text);
    SymbolNode node{.opName = item.locate(item.opName),
                    .span = item.locate(item.code),
                    .isFunction = item.isFunction};
    bool holdsSymbols = item.kind == Item::Op && !item.isTooDeep &&
                        code.contains(item.isFunction ? "module" : "{");
    if (item.kind == Item::Close) {
      setName(outline, item, open.back());
      close(node.span.end);
    } else if (item.kind == Item::Open) {
      setName(outline, item, open.emplace_back(std::move(node)));
    } else if (holdsSymbols) {
      addStatements(code, node.span.begin, Syntax(code, {}).statements,
                    /*isCode=*/false, open.back());
    } else if (item.kind == Item::Op && !item.name.empty() &&
               !item.hasResults) {
      setName(outline, item, node);
      adopt(open.back(), std::move(node));
    }
  }
  while (open.size() > 1)
    close(split.span.end);
  return std::move(open.front());
}

SmallVector<const SymbolNode *>
bufferlens::findEnclosing(const SymbolNode &root, size_t offset) {
  SmallVector<const SymbolNode *> nodes = {&root};
  while (true) {
    const std::vector<SymbolNode> &members = nodes.back()->members;
    auto next = llvm::partition_point(
        members, [&](const SymbolNode &n) { return n.span.end <= offset; });
    if (next == members.end() || !next->span.contains(offset))
      return nodes;
    nodes.push_back(&*next);
  }
}
