#include "Syntax/Item.h"

#include "Syntax/Parser.h"
#include "Syntax/SplitMarker.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/Support/xxhash.h"

using namespace bufferlens;

/// Deeper modules stay whole, as each member is parsed inside all their heads.
static constexpr unsigned kMaxContainerDepth = 16;

static bool isDirective(StringRef comment) {
  return isLitComment(comment) || comment.contains("expected-") ||
         comment.contains("bufferlens-");
}

static bool startsFunctionOrModule(const Token &token) {
  return isFunctionName(token.getName()) || isContainerName(token.getName());
}

namespace {
/// Reads the one item that starts at an offset, and skips what its braces hold.
/// An item is one statement, with all that a misplaced brace has cut off from
/// it; `TreeBuilder` finds out later which brace that is.
class ItemScanner : Parser {
public:
  /// Unless `isFile`, the end of `text` says nothing about missing braces.
  ItemScanner(StringRef text, size_t offset, unsigned depth, bool isFile,
              StringRef marker = "")
      : Parser(Lexer(text, offset)), isFile(isFile), marker(marker) {
    end = item.offset = offset;
    item.depth = depth;
    lexer.recordLookahead(horizon);
  }

  Item scan();

private:
  bool scanLeadingComments();
  bool isMarker(const Token &token) const;
  bool splitsHere(const Token &comment) const;
  void scanCode();
  void scanLeftovers();
  bool continuesAfterEarlyBrace(const Token &token) const;
  bool skipBraces(OpenStatement &statement, bool isRegion);
  bool isCutBefore(const Token &token, bool isRegion) const;
  void note(const Token &token);
  void noteComment(const Token &comment);
  void mention(Span span, std::vector<Span> &mentions);
  void finish();

  Token next() override;
  void onToken(OpenStatement &, const Token &token) override { note(token); }
  bool readBraces(OpenStatement &statement, Braces kind) override;
  bool mayLackOpeningBrace(const OpenStatement &statement,
                           const Token &token) const override;

  Span relative(Span span) const { return span.shifted(-item.offset); }
  bool isFunction() const {
    return isFunctionName(own.node.head.name.getName());
  }

  bool isFile;
  /// Empty for the usual one.
  StringRef marker;
  Item item;
  size_t horizon = 0;
  Token first;
  Token last;
  OpenStatement own;
  /// Those that are being skipped.
  unsigned braces = 0;
  bool holdsContainer = false;

  bool hasStrayReturn = false;
  /// They count once code follows them; the last ones are the next item's.
  SmallVector<Token> pendingComments;
  llvm::SmallDenseSet<std::pair<StringRef, const void *>, 8> mentioned;
};
} // namespace

void ItemScanner::noteComment(const Token &comment) {
  if (isDirective(comment.text))
    item.directives.push_back(relative(comment.getSpan()));
}

void ItemScanner::mention(Span span, std::vector<Span> &mentions) {
  if (mentioned.insert({span.of(text), &mentions}).second)
    mentions.push_back(relative(span));
}

void ItemScanner::note(const Token &token) {
  for (const Token &comment : pendingComments)
    noteComment(comment);
  pendingComments.clear();
  switch (token.kind) {
  case Token::Attribute:
  case Token::Type:
    if (!token.text.contains('.'))
      mention(token.getSpan(), item.aliases);
    break;
  case Token::Symbol:
    item.hasNestedReference |= last.is(':');
    mention(token.getNameSpan(), item.symbols);
    break;
  case Token::Word:
    item.mentionsTensor |= token.text == "tensor";
    holdsContainer |= braces > 0 && token.text.ends_with("module");
    hasStrayReturn |= braces == 0 && token.text.ends_with("return");
    break;
  case Token::String:
    holdsContainer |= braces > 0 && isContainerName(token.getName());
    break;
  case Token::LargeConstant:
  case Token::Resources:
    if (token.text.size() >= kLargeConstantSize)
      item.largeConstants.push_back(relative(token.getSpan()));
    break;
  default:
    break;
  }
  last = token;
}

bool ItemScanner::isMarker(const Token &token) const {
  if (marker.empty())
    return token.is(Token::Comment) && isSplitMarker(token);
  if (!token.startsLine)
    return false;
  lexer.noteLookahead(token.offset + marker.size());
  // The RUN line that names the marker must be found whatever that is.
  return text.substr(token.offset).starts_with(marker) &&
         !isLitComment(
             text.slice(token.offset, findLineEnd(text, token.offset)));
}

Token ItemScanner::next() {
  Token token = lexer.nextOrComment();
  for (; token.is(Token::Comment) || (braces == 0 && isMarker(token));
       token = lexer.nextOrComment()) {
    if (findDumpTitle(token) || (braces == 0 && isMarker(token)))
      return {.offset = token.offset};
    pendingComments.push_back(token);
  }
  return token;
}

/// Recovers from a missing '}' at what can only follow the item.
bool ItemScanner::isCutBefore(const Token &token, bool isRegion) const {
  if (!token.startsLine)
    return false;
  if (token.is('}')) {
    // The module cannot go without its last brace.
    return isFile && braces == 1 && item.depth > 0 &&
           getIndent(token) < getIndent(own) &&
           (lexer.peek().is(Token::End) || lexer.peek().is(Token::Resources) ||
            startsAlias(lexer));
  }
  if (token.is(Token::Attribute) || token.is(Token::Type))
    return getIndent(token) == 0 && startsAlias(lexer.before(token));
  if (token.is(Token::Resources))
    return true;
  bool mayHoldFunctions = isRegion && (!isFunction() || holdsContainer);
  return !mayHoldFunctions && startsFunctionOrModule(token) &&
         getIndent(token) <= getIndent(own) && startsOp(lexer.before(token));
}

/// Returns whether it came to the matching '}'.
bool ItemScanner::skipBraces(OpenStatement &statement, bool isRegion) {
  for (braces = 1; braces > 0;) {
    Token token = next();
    if (token.is(Token::End) || isCutBefore(token, isRegion)) {
      item.isBalanced = false;
      return false;
    }
    if (isRegion) {
      note(token);
      end = token.getEnd();
    } else {
      take(statement, token);
    }
    if (token.is('{'))
      item.isTooDeep |= ++braces > kMaxNesting;
    else if (token.is('}'))
      --braces;
  }
  statement.dictionaries = 0;

  return true;
}

bool ItemScanner::readBraces(OpenStatement &statement, Braces kind) {
  const OpHead &head = statement.node.head;
  bool isOwnBody = &statement == &own && item.kind == Item::Op &&
                   kind == Braces::DeclaredRegion;
  if (isOwnBody && isContainerName(head.name.getName()) &&
      head.results.empty() && item.depth < kMaxContainerDepth) {
    item.kind = Item::Open;
    item.brace = end - 1 - item.offset;
    return false;
  }
  item.isBalanced &= kind != Braces::UnopenedRegion;
  if (!isOwnBody || !isFunction() || !item.body.empty())
    return skipBraces(statement, kind != Braces::Dictionary);

  // In generic form the braces stay, around an empty region.
  bool keepsBraces = head.name.is(Token::String);
  size_t begin = end - 1 + keepsBraces;
  mentioned.clear();
  bool isClosed = skipBraces(statement, /*isRegion=*/true);
  mentioned.clear();
  item.body = relative({begin, end - (isClosed && keepsBraces)});
  return isClosed;
}

/// While an op's head is typed, its body still belongs to it. In a module the
/// '}' may be the module's own, so there the head must be plainly unfinished.
bool ItemScanner::mayLackOpeningBrace(const OpenStatement &statement,
                                      const Token &token) const {
  const Token &name = statement.node.head.name;
  return &statement == &own && item.kind == Item::Op && item.body.empty() &&
         item.isBalanced && !startsFunctionOrModule(token) &&
         (item.depth == 0 || statement.parentheses > 0 ||
          (name.is("func.func") &&
           !Lexer(text, name.getEnd()).next().is("private")));
}

/// After one '}' too many, the rest of a function is still indented.
bool ItemScanner::continuesAfterEarlyBrace(const Token &token) const {
  if (!token.startsLine || item.body.empty())
    return false;
  if (token.is('}'))
    return hasStrayReturn && getIndent(token) == getIndent(own);
  bool closedEarly =
      !last.is('}') || !last.startsLine || getIndent(last) > getIndent(own);
  return closedEarly && getIndent(token) > getIndent(own) &&
         !startsFunctionOrModule(token) && !token.getName().ends_with("global");
}

void ItemScanner::scanLeftovers() {
  // Outside modules, a '}' that nothing opens proves that the op goes on to it.
  bool isBeforeStrayBrace = false;
  // `braces` is left above 0 where the item was cut.
  while ((item.kind == Item::Op || item.kind == Item::Alias) && braces == 0) {
    Token token = next();
    if (token.is(Token::End) || token.is(Token::Resources))
      return;
    lexer.rewind(token);
    if (!isBeforeStrayBrace && item.depth == 0 && own.hasRegion &&
        token.startsLine && !startsFunctionOrModule(token))
      isBeforeStrayBrace = startsIndentedRegion(lexer, getIndent(own));
    if (!isBeforeStrayBrace && !continuesAfterEarlyBrace(token) &&
        !token.is(Token::Block) && !(token.is('}') && item.depth == 0))
      return;
    if (token.is('}'))
      item.isBalanced = hasStrayReturn = isBeforeStrayBrace = false;
    OpenStatement leftover;
    readStatement(leftover, /*mayBeAlias=*/false);
  }
}

void ItemScanner::scanCode() {
  lexer.rewind(first);
  item.kind = first.is(Token::Resources)        ? Item::Resources
              : first.is('}') && item.depth > 0 ? Item::Close
              : startsAlias(lexer)              ? Item::Alias
                                                : Item::Op;
  item.depth -= item.kind == Item::Close;
  item.isBalanced = item.kind == Item::Close || !first.is('}');
  readStatement(own, /*mayBeAlias=*/true);
  scanLeftovers();

  const Statement &node = own.node;
  if (item.kind == Item::Alias) {
    item.name = relative(first.getSpan());
  } else if (!node.symbol.is(Token::End)) {
    item.symbol = relative(node.symbol.getSpan());
    item.name = relative(node.symbol.getNameSpan());
  }
  if (item.kind == Item::Op || item.kind == Item::Open) {
    const Token &name = node.head.name;
    item.opName =
        relative(name.is(Token::End) ? name.getSpan() : name.getNameSpan());
    item.hasResults = !node.head.results.empty();
    item.isFunction = isFunction();
  }
  if (item.kind == Item::Open) {
    ++item.depth;
    readLabel();
  }
}

/// In an open module the marker is a ruler, unless a new file clearly follows.
bool ItemScanner::splitsHere(const Token &comment) const {
  if (!isMarker(comment))
    return false;
  if (item.depth == 0 || !marker.empty() || startsAlias(lexer))
    return true;
  Token next = lexer.peek();
  return next.is("module") && getIndent(next) == 0 && getIndent(comment) == 0;
}

/// Returns whether code follows.
bool ItemScanner::scanLeadingComments() {
  for (first = lexer.nextOrComment();
       first.is(Token::Comment) || isMarker(first);
       first = lexer.nextOrComment()) {
    noteComment(first);
    std::optional<Span> title = findDumpTitle(first);
    if (title || splitsHere(first)) {
      item.kind = Item::Split;
      item.depth = 0;
      item.name = relative(title.value_or(Span{first.offset, first.offset}));
      end = first.is(Token::Comment) ? first.getEnd()
                                     : findLineEnd(text, first.offset);
      lexer.noteLookahead(end + 2);
      return false;
    }
  }
  end = first.offset;
  return !first.is(Token::End);
}

void ItemScanner::finish() {
  item.code = relative({first.offset, end});
  // A gpu.func does not parse without its body.
  if (item.body.empty() || own.node.head.name.getName() == "gpu.func")
    item.body = {item.code.end, item.code.end};

  Token next = lexer.before({.offset = end}).nextOrComment();
  if (next.is(Token::Comment) && !next.startsLine && !isMarker(next)) {
    noteComment(next);
    end = next.getEnd();
  }
  if (isLastOnLine(text, end))
    end = findNextLine(text, end);
  item.size = end - item.offset;
  item.horizon = std::max(horizon, end) - item.offset;
  assert((item.size > 0 || item.kind == Item::End) && "scanning advances");

  auto hash = [&](Span span) {
    return llvm::xxh3_64bits(item.read(span, text));
  };
  item.hash = hash({0, item.size});
  item.headHash = item.largeConstants.empty() || !item.body.empty()
                      ? static_cast<uint64_t>(llvm::hash_combine(
                            hash({item.code.begin, item.body.begin}),
                            hash({item.body.end, item.code.end})))
                      : item.hash;
}

Item ItemScanner::scan() {
  if (scanLeadingComments())
    scanCode();
  finish();
  return std::move(item);
}

std::vector<Item> bufferlens::scanItemsAround(StringRef text, Span unit) {
  std::vector<Item> items;
  size_t offset = 0;
  for (size_t limit : {unit.begin, unit.end, text.size()}) {
    while (offset < limit) {
      Item item =
          ItemScanner(text.take_front(limit), offset,
                      items.empty() ? 0 : items.back().depth, /*isFile=*/false)
              .scan();
      offset = item.getSpan().end;
      if (item.kind != Item::End)
        items.push_back(std::move(item));
    }
  }
  items.push_back({.offset = text.size()});
  return items;
}

std::vector<Item> bufferlens::scanItems(StringRef text) {
  std::vector<Item> items;
  rescanItems(items, text, {}, text.size());
  return items;
}

void bufferlens::rescanItems(std::vector<Item> &items, StringRef text,
                             Span replaced, size_t newSize) {
  rescanItems(items, text, replaced, newSize, /*marker=*/"");
}

void bufferlens::rescanItems(std::vector<Item> &items, StringRef text,
                             Span replaced, size_t newSize, StringRef marker) {
  auto stale = llvm::find_if(items, [&](const Item &item) {
    return item.offset + item.horizon >= replaced.begin;
  });
  bool fromStart = stale == items.begin();
  size_t offset =
      fromStart ? getByteOrderMarkSize(text) : stale[-1].getSpan().end;
  unsigned depth = fromStart ? 0 : stale[-1].depth;
  size_t growth = newSize - replaced.size();

  std::vector<Item> fresh;
  auto kept = stale;
  while (true) {
    const Item &item = fresh.emplace_back(
        ItemScanner(text, offset, depth, /*isFile=*/true, marker).scan());
    offset = item.getSpan().end;
    depth = item.depth;
    if (item.kind == Item::End) {
      kept = items.end();
      break;
    }
    // An item reads the start of its first line, which must be untouched too.
    if (offset <= replaced.begin + newSize || text[offset - 1] != '\n')
      continue;
    while (kept != items.end() && kept->offset < offset - growth)
      ++kept;
    if (kept != items.end() && kept != items.begin() &&
        kept->offset == offset - growth && kept[-1].depth == depth)
      break;
  }

  for (Item &item : llvm::make_range(kept, items.end()))
    item.offset += growth;
  size_t reused = std::min<size_t>(fresh.size(), kept - stale);
  stale = std::move(fresh.begin(), fresh.begin() + reused, stale);
  items.insert(items.erase(stale, kept),
               std::make_move_iterator(fresh.begin() + reused),
               std::make_move_iterator(fresh.end()));
}
