#include "Syntax/SyntaxTree.h"

#include "Syntax/Parser.h"
#include "llvm/ADT/SetVector.h"

using namespace bufferlens;

namespace {
/// How much indentation counts for, where an item's braces do not match.
enum class BraceRecovery : uint8_t { None, AddOpeners, FollowIndentation };

/// The values that are in scope.
class VisibleNames {
public:
  bool contains(StringRef name) const { return names.contains(name); }
  void add(StringRef name) { names.insert(name); }
  size_t mark() const { return names.size(); }
  void dropSince(size_t mark) {
    while (names.size() > mark)
      names.pop_back();
  }

private:
  SetVector<StringRef> names;
};

/// One reading of the code of one item.
class TreeBuilder : Parser {
public:
  TreeBuilder(StringRef text, Span code, const DenseSet<size_t> &forcedStarts,
              VisibleNames &visible, BraceRecovery recovery)
      : Parser(Lexer(text, code)), forcedStarts(forcedStarts), visible(visible),
        recovery(recovery) {}

  /// Adds the statements to `members`.
  void readItem(RegionSyntax &members, bool isInModule);
  /// Of a module's head.
  Statement readModuleHead(const Item &item);

  std::vector<Span> strayBraces;
  size_t numMissingBraces = 0;

private:
  void readMember(RegionSyntax &region);
  bool addLabel(RegionSyntax &region);
  void readRegion(const OpenStatement &owner, RegionSyntax &region);

  void onToken(OpenStatement &statement, const Token &token) override;
  bool readBraces(OpenStatement &statement, Braces kind) override;
  bool mayLackOpeningBrace(const OpenStatement &,
                           const Token &) const override {
    return recovery != BraceRecovery::None && depth <= kMaxNesting;
  }
  bool endsStatement(const OpenStatement &statement,
                     const Token &token) override;

  const DenseSet<size_t> &forcedStarts;
  VisibleNames &visible;
  BraceRecovery recovery;
  unsigned depth = 0;
};
} // namespace

void TreeBuilder::onToken(OpenStatement &statement, const Token &token) {
  if (token.is(Token::Value) && token.text.size() > 1 &&
      !token.getResultNumber() && !visible.contains(token.text))
    statement.values.push_back(token.getSpan());
}

bool TreeBuilder::endsStatement(const OpenStatement &statement,
                                const Token &token) {
  if (token.is(Token::End) || forcedStarts.contains(token.offset))
    return true;
  bool ends = Parser::endsStatement(statement, token);
  if (statement.dictionaries == 0)
    return ends;
  ends |= recovery == BraceRecovery::FollowIndentation && token.startsLine &&
          startsOp(lexer.before(token));
  numMissingBraces += ends;
  return ends;
}

bool TreeBuilder::readBraces(OpenStatement &statement, Braces kind) {
  // Past the limit a region is kept flat, so that the stack cannot overflow.
  if (kind != Braces::Dictionary && depth > kMaxNesting + 32) {
    ++statement.dictionaries;
    return true;
  }
  if (kind == Braces::Dictionary)
    return true;

  RegionSyntax &region = statement.node.regions.emplace_back();
  region.isOpened = kind != Braces::UnopenedRegion;
  region.span.begin = end - region.isOpened;
  numMissingBraces += !region.isOpened;
  size_t outside = visible.mark();
  for (Span value : std::exchange(statement.values, {})) {
    if (!visible.contains(value.of(text)))
      region.arguments.push_back(value);
    visible.add(value.of(text));
  }
  // A name in the head may be an operand that is not defined yet. No op in any
  // region may take it for an argument: MLIR's parser crashes on a definition
  // inside the op that uses it.
  for (Span value : statement.node.regions.front().arguments)
    visible.add(value.of(text));
  ++depth;
  readRegion(statement, region);
  --depth;
  visible.dropSince(outside);
  region.span.end = end;
  return region.isClosed;
}

void TreeBuilder::readRegion(const OpenStatement &owner, RegionSyntax &region) {
  Token first = lexer.peek();
  bool followsIndentation = recovery == BraceRecovery::FollowIndentation &&
                            first.startsLine &&
                            getIndent(first) > getIndent(owner);
  while (true) {
    Token token = lexer.peek();
    bool hasColumn = followsIndentation && token.startsLine;
    size_t column = hasColumn ? getIndent(token) : 0;
    bool isOutside = hasColumn && (token.is('}') ? column < getIndent(owner)
                                                 : column <= getIndent(owner) &&
                                                       !token.is(Token::Block));
    if (token.is(Token::End) || isOutside) {
      region.isClosed = false;
      ++numMissingBraces;
      return;
    }
    if (token.is('}')) {
      end = lexer.next().getEnd();
      if (!hasColumn || column == getIndent(owner) ||
          column == getIndentation(text, region.span.begin).size())
        return;
      strayBraces.push_back(token.getSpan());
    } else if (!addLabel(region)) {
      readMember(region);
    }
  }
}

bool TreeBuilder::addLabel(RegionSyntax &region) {
  // Even a label that is half typed stands in the place of the op's arguments.
  region.startsWithLabel |=
      region.statements.empty() && lexer.peek().is(Token::Block);
  std::optional<BlockLabel> label = readLabel();
  if (!label)
    return false;
  for (Span argument : label->arguments)
    visible.add(argument.of(text));
  region.labels.push_back(std::move(*label));
  return true;
}

void TreeBuilder::readMember(RegionSyntax &region) {
  OpenStatement statement;
  readStatement(statement, /*mayBeAlias=*/depth == 0);
  for (const OpHead::ResultGroup &result : statement.node.head.results)
    visible.add(result.name.of(text));
  region.statements.push_back(std::move(statement.node));
}

void TreeBuilder::readItem(RegionSyntax &members, bool isInModule) {
  depth = isInModule;
  for (Token token = lexer.peek(); !token.is(Token::End);
       token = lexer.peek()) {
    if (token.is('}'))
      strayBraces.push_back(lexer.next().getSpan());
    else if (!isInModule || !addLabel(members))
      readMember(members);
  }
}

Statement TreeBuilder::readModuleHead(const Item &item) {
  assert(item.kind == Item::Open);
  Statement module{item.locate(item.code), readOpHead(lexer)};
  if (!item.symbol.empty())
    module.symbol = Lexer(text, item.locate(item.symbol)).next();
  RegionSyntax &body = module.regions.emplace_back();
  body.span = {item.offset + item.brace, module.span.end};
  body.isClosed = false;
  lexer = Lexer(text, body.span.begin + 1);
  addLabel(body);
  return module;
}

/// Of the readings of an item, that with the fewest faults wins; of equals, the
/// one that can place them best.
static void addItem(SyntaxTree &tree, Span code,
                    const DenseSet<size_t> &forcedStarts, VisibleNames &visible,
                    RegionSyntax &members, bool isInModule) {
  size_t numNames = visible.mark();
  size_t numStatements = members.statements.size();
  size_t numLabels = members.labels.size();
  size_t numStrays = tree.strayBraces.size();
  auto read = [&](BraceRecovery recovery) {
    visible.dropSince(numNames);
    members.statements.resize(numStatements);
    members.labels.resize(numLabels);
    tree.strayBraces.resize(numStrays);
    TreeBuilder builder(tree.text, code, forcedStarts, visible, recovery);
    builder.readItem(members, isInModule);
    llvm::append_range(tree.strayBraces, builder.strayBraces);
    return builder.numMissingBraces + builder.strayBraces.size();
  };

  BraceRecovery best = BraceRecovery::None;
  size_t fewest = SIZE_MAX;
  for (BraceRecovery recovery : {BraceRecovery::None, BraceRecovery::AddOpeners,
                                 BraceRecovery::FollowIndentation}) {
    size_t faults = read(recovery);
    if (faults == 0)
      return;
    if (faults <= fewest) {
      fewest = faults;
      best = recovery;
    }
  }
  if (best != BraceRecovery::FollowIndentation)
    read(best);
}

SyntaxTree::SyntaxTree(StringRef text, ArrayRef<Item> items,
                       const DenseSet<size_t> &forcedStarts)
    : text(text), span{items.front().offset, items.back().getSpan().end} {
  struct OpenModule {
    Statement node;
    size_t namesOutside;
  };
  std::vector<OpenModule> modules;
  RegionSyntax top;
  VisibleNames visible;
  auto getMembers = [&]() -> RegionSyntax & {
    return modules.empty() ? top : modules.back().node.regions.front();
  };
  size_t end = span.begin;
  // Without an item that closes it, a module ends with its last member.
  auto leaveModule = [&](const Item *close) {
    Statement module = std::move(modules.back().node);
    visible.dropSince(modules.back().namesOutside);
    modules.pop_back();
    RegionSyntax &body = module.regions.front();
    body.isClosed = close;
    body.span.end = close ? close->locate(close->code).begin + 1 : end;
    module.span.end = end;
    if (close && !close->symbol.empty())
      module.symbol = Lexer(text, close->locate(close->symbol)).next();
    getMembers().statements.push_back(std::move(module));
  };

  for (const Item &item : items) {
    Span code = item.locate(item.code);
    if (item.kind == Item::Split || item.kind == Item::End) {
      while (!modules.empty())
        leaveModule(nullptr);
      visible.dropSince(0);
      continue;
    }
    end = code.end;
    if (item.kind == Item::Open)
      modules.push_back(
          {TreeBuilder(text, code, forcedStarts, visible, BraceRecovery::None)
               .readModuleHead(item),
           visible.mark()});
    else if (item.kind != Item::Close)
      addItem(*this, code, forcedStarts, visible, getMembers(),
              !modules.empty());
    else if (!modules.empty())
      leaveModule(&item);
  }
  while (!modules.empty())
    leaveModule(nullptr);
  statements = std::move(top.statements);
}

using TokenVisitor = function_ref<void(const Token &, const Statement *)>;

static void visitTokens(StringRef text, Span span, const Statement *owner,
                        TokenVisitor visit) {
  assert(span.begin <= span.end && "nodes nest, and are in order");
  Lexer lexer(text, span);
  for (Token token = lexer.nextOrComment(); !token.is(Token::End);
       token = lexer.nextOrComment())
    visit(token, owner);
}

/// Visits from `offset` to the end of the last of `statements`, and moves it
/// there.
static void visitStatements(StringRef text, size_t &offset,
                            ArrayRef<Statement> statements,
                            const Statement *owner, TokenVisitor visit) {
  for (const Statement &statement : statements) {
    visitTokens(text, {offset, statement.span.begin}, owner, visit);
    offset = statement.span.begin;
    for (const RegionSyntax &region : statement.regions)
      visitStatements(text, offset, region.statements, &statement, visit);
    visitTokens(text, {offset, statement.span.end}, &statement, visit);
    offset = statement.span.end;
  }
}

void SyntaxTree::walkTokens(TokenVisitor visit) const {
  size_t offset = span.begin;
  visitStatements(text, offset, statements, nullptr, visit);
  visitTokens(text, {offset, span.end}, nullptr, visit);
}

std::vector<Token> Statement::getOwnTokens(StringRef text) const {
  std::vector<Token> tokens;
  size_t begin = head.name.getEnd();
  for (const RegionSyntax &region : regions) {
    llvm::append_range(tokens, tokenize(text, {begin, region.span.begin}));
    begin = region.span.end;
  }
  llvm::append_range(tokens, tokenize(text, {begin, span.end}));
  return tokens;
}

void bufferlens::walkStatements(
    ArrayRef<Statement> statements,
    function_ref<void(const Statement &, const Statement *)> visit,
    const Statement *parent) {
  for (const Statement &statement : statements) {
    visit(statement, parent);
    for (const RegionSyntax &region : statement.regions)
      walkStatements(region.statements, visit, &statement);
  }
}

const Statement *bufferlens::findStatement(ArrayRef<Statement> statements,
                                           size_t offset) {
  const Statement *found = llvm::partition_point(
      statements, [&](const Statement &s) { return s.span.end <= offset; });
  if (found == statements.end() || !found->span.contains(offset))
    return nullptr;
  for (const RegionSyntax &region : found->regions)
    if (const Statement *inner = findStatement(region.statements, offset))
      return inner;
  return found;
}
