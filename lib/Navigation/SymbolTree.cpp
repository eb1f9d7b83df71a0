#include "Navigation/SymbolTree.h"

#include "Syntax/SyntaxTree.h"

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

static void addStatements(StringRef text, ArrayRef<Statement> statements,
                          bool isCode, SymbolNode &parent) {
  for (const Statement &statement : statements) {
    const Token &op = statement.head.name;
    const Token &symbol = statement.symbol;
    bool isContainer = isContainerName(op.getName());
    // In a function, `op @name` is a use.
    bool isNamed = symbol.is(Token::String) ||
                   (symbol.is(Token::Symbol) && (!isCode || isContainer));
    SymbolNode node{.opName = op.getSpan(), .span = statement.span};
    if (isNamed) {
      node.name = unescapeName(symbol.getName());
      node.nameSpan = symbol.getSpan();
      node.isFunction =
          isFunctionName(op.getName()) ||
          Lexer(text, {symbol.getEnd(), statement.span.end}).next().is('(');
    }
    bool isNode = isNamed || isContainer;
    for (const RegionSyntax &region : statement.regions)
      addStatements(text, region.statements,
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
  node.nameSpan = item.locate(item.symbol);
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
      addStatements(outline.text, SyntaxTree(outline.text, item).statements,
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
