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

namespace {
/// How much an op's `@name` looks like a definition, and not like a use.
enum class Claim : uint8_t {
  /// `op @a::@b`
  None,
  /// `op @a`
  Bare,
  /// `op @a : type`, `op @a(...)`, `op private @a`
  Described,
  /// A function, a module, a global, or `sym_name = "a"`.
  Sure
};
} // namespace

static Claim getClaim(StringRef text, const SymbolNode &node) {
  StringRef op = node.opName.of(text).trim('"');
  if (node.nameSpan.of(text).starts_with("\"") || isFunctionName(op) ||
      op.ends_with("module") || op.ends_with(".global"))
    return Claim::Sure;
  if (text.substr(node.nameSpan.end).starts_with("::"))
    return Claim::None;
  StringRef before = text.slice(node.opName.end, node.nameSpan.begin);
  return before.contains("private") || before.contains("public") ||
                 Lexer(text, {node.nameSpan.end, node.span.end})
                     .next()
                     .isAnyOf("(:={<")
             ? Claim::Described
             : Claim::Bare;
}

/// The syntax takes `op @name` for a definition. It is a use where another op
/// has a better claim to the name, in `table` or in the `outer` ones.
static void dropUses(StringRef text, SymbolNode &table,
                     SmallVector<const SymbolNode *> outer) {
  if (table.opName.of(text).trim('"').ends_with("module"))
    outer.clear();
  llvm::StringMap<Claim> best;
  for (const SymbolNode &member : table.members)
    if (!member.name.empty())
      best[member.name] = std::max(best[member.name], getClaim(text, member));

  auto isUse = [&](const SymbolNode &member) {
    Claim claim = getClaim(text, member);
    auto hasOtherKind = [&](const SymbolNode *scope) {
      const SymbolNode *other = scope->lookUp(member.name);
      return other && other->opName.of(text) != member.opName.of(text);
    };
    return claim != Claim::Sure &&
           (claim == Claim::None || claim < best[member.name] ||
            table.lookUp(member.name) || llvm::any_of(outer, hasOtherKind));
  };
  table.indices.clear();
  for (SymbolNode &member : std::exchange(table.members, {})) {
    if (!member.name.empty() && isUse(member)) {
      if (member.members.empty())
        continue;
      member.name.clear();
      member.nameSpan = {};
    }
    adopt(table, std::move(member));
  }
  outer.push_back(&table);
  for (SymbolNode &member : table.members)
    if (!member.members.empty())
      dropUses(text, member, outer);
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
  dropUses(outline.text, open.front(), {});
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
