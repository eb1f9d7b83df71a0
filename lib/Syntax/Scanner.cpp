#include "Syntax/Item.h"

#include "Syntax/Lookahead.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/xxhash.h"

using namespace bufferlens;

/// Deeper modules stay whole, as each member is parsed inside all their heads.
static constexpr unsigned kMaxContainerDepth = 16;

/// `mlir-opt` reads what follows the five dashes as the start of the next part.
/// So a comment may follow them, but a longer rule or a word makes no marker.
static bool isSplitMarker(const Token &comment) {
  StringRef rest = comment.text;
  if (!rest.consume_front("// -----"))
    return false;
  rest = rest.trim();
  return rest.empty() || rest.starts_with("//");
}

/// Finds "After Canonicalizer (canonicalize)" in a dump's banner.
static std::optional<Span> findDumpTitle(const Token &comment) {
  StringRef title = comment.text;
  if (!title.consume_front("// -----// IR Dump ") &&
      !title.consume_front("// *** IR Dump "))
    return std::nullopt;
  size_t begin = comment.getEnd() - title.size();
  return Span{begin,
              begin +
                  title.split("//-").first.split("***").first.rtrim().size()};
}

static bool isDirective(StringRef comment) {
  return comment.contains("RUN:") || comment.contains("expected-") ||
         comment.contains("bufferlens-");
}

static bool startsNamedAttribute(Lexer lexer) {
  return lexer.next().is(Token::Word) && lexer.next().is('=');
}

namespace {
/// Scans the one item that starts at an offset.
class ItemScanner {
public:
  ItemScanner(StringRef text, size_t offset, unsigned depth)
      : text(text), lexer(text, offset), end(offset) {
    item.offset = offset;
    item.depth = depth;
  }

  Item scan();

private:
  bool scanLeadingComments();
  bool splitsHere(const Token &comment) const;
  void scanCode();
  bool endsBefore(const Token &token);
  bool isCutBefore(const Token &token) const;
  bool continuesAfterStrayBrace(const Token &token) const;
  bool startsBodyWithoutBrace(const Token &token);
  void take(const Token &token);
  void takeOpeningBrace(const Token &token);
  void takeComment(const Token &comment);
  void mention(Span span, std::vector<Span> &mentions);
  void finish();

  Span relative(Span span) const { return span.shifted(-item.offset); }
  Lexer before(const Token &token) const { return Lexer(text, token.offset); }
  size_t getIndent(const Token &token) const {
    return getIndentation(text, token.offset).size();
  }
  size_t getOwnIndent() const {
    if (!ownIndent)
      ownIndent = getIndent(first);
    return *ownIndent;
  }

  StringRef text;
  Lexer lexer;
  Item item;
  size_t end;
  Token first;
  Token previous;
  OpHead head;
  mutable std::optional<size_t> ownIndent;
  unsigned braces = 0;
  unsigned parentheses = 0;
  bool inRegion = false;
  bool mayBeNamed = false;
  bool holdsContainer = false;
  bool strayReturn = false;
  llvm::SmallDenseSet<std::pair<StringRef, const void *>, 8> mentioned;
};
} // namespace

void ItemScanner::takeComment(const Token &comment) {
  if (isDirective(comment.text))
    item.directives.push_back(relative(comment.getSpan()));
}

/// In an open module the marker is a ruler, unless a new file clearly follows.
bool ItemScanner::splitsHere(const Token &comment) const {
  if (!isSplitMarker(comment))
    return false;
  Token next = lexer.peek();
  return item.depth == 0 || startsAlias(lexer) ||
         (next.is("module") && getIndent(next) == 0 && getIndent(comment) == 0);
}

/// Returns whether code follows.
bool ItemScanner::scanLeadingComments() {
  for (first = lexer.nextOrComment(); first.is(Token::Comment);
       first = lexer.nextOrComment()) {
    std::optional<Span> title = findDumpTitle(first);
    if (title || splitsHere(first)) {
      item.kind = Item::Split;
      item.depth = 0;
      item.name = relative(title.value_or(Span{first.offset, first.offset}));
      end = first.getEnd();
      return false;
    }
    takeComment(first);
  }
  end = first.offset;
  return !first.is(Token::End);
}

void ItemScanner::mention(Span span, std::vector<Span> &mentions) {
  if (mentioned.insert({span.of(text), &mentions}).second)
    mentions.push_back(relative(span));
}

void ItemScanner::takeOpeningBrace(const Token &token) {
  item.isTooDeep |= ++braces > kMaxNesting;
  if (braces > 1 || item.kind != Item::Op || previous.is("attributes") ||
      previous.isAnyOf("<,=:") || startsNamedAttribute(lexer))
    return;
  bool isGeneric = head.name.is(Token::String);
  bool isContainer = isContainerName(head.name.getName()) && !item.hasResults;
  // Only the attributes of a module and of a function are announced.
  if (isGeneric                        ? parentheses == 0
      : isContainer || item.isFunction ? parentheses > 0
                                       : !startsRegionBody(lexer))
    return;
  inRegion = true;
  if (isContainer && item.depth < kMaxContainerDepth) {
    item.kind = Item::Open;
  } else if (item.isFunction && item.body.empty()) {
    item.body = relative({token.offset + isGeneric, text.size()});
    mentioned.clear();
  }
}

void ItemScanner::take(const Token &token) {
  switch (token.kind) {
  case Token::Attribute:
  case Token::Type:
    if (!token.text.contains('.'))
      mention(token.getSpan(), item.aliases);
    break;
  case Token::Symbol:
    if (mayBeNamed && braces == 0 && parentheses == 0) {
      item.name = relative(token.getNameSpan());
      mayBeNamed = false;
    }
    item.hasNestedReference |= previous.is(':');
    mention(token.getNameSpan(), item.symbols);
    break;
  case Token::Value:
    mayBeNamed = false;
    break;
  case Token::Word:
    item.mentionsTensor |= token.text == "tensor";
    holdsContainer |= braces > 0 && token.text.ends_with("module");
    strayReturn |= braces == 0 && token.text.ends_with("return");
    break;
  case Token::String:
    if (!inRegion && item.kind != Item::Alias && previous.is('=') &&
        isSymbolName(text, token))
      item.name = relative(token.getNameSpan());
    holdsContainer |= braces > 0 && isContainerName(token.getName());
    break;
  case Token::LargeConstant:
    item.largeConstants.push_back(relative(token.getSpan()));
    break;
  case Token::Punctuation:
    if (token.is('{')) {
      takeOpeningBrace(token);
    } else if (token.is('}') && braces == 0) {
      item.isBalanced &= item.kind == Item::Close;
      strayReturn = false;
    } else if (token.is('}') && --braces == 0 && inRegion) {
      inRegion = false;
      if (item.offset + item.body.end == text.size()) {
        bool isGeneric = head.name.is(Token::String);
        item.body.end = token.getEnd() - isGeneric - item.offset;
        mentioned.clear();
      }
    } else if (braces == 0 && token.is('(')) {
      ++parentheses;
    } else if (braces == 0 && token.is(')') && parentheses > 0) {
      --parentheses;
    }
    break;
  default:
    break;
  }
  previous = token;
  end = token.getEnd();
}

/// Recovers from a missing '}' at what can only follow the item.
bool ItemScanner::isCutBefore(const Token &token) const {
  if (!token.startsLine)
    return false;
  if (token.is('}')) {
    // The module cannot go without this brace.
    bool isLast = lexer.peek().is(Token::End) ||
                  lexer.peek().is(Token::Resources) || startsAlias(lexer);
    return braces == 1 && item.depth > 0 && isLast &&
           getIndent(token) < getOwnIndent();
  }
  if (token.is(Token::Attribute) || token.is(Token::Type))
    return getIndent(token) == 0 && startsAlias(before(token));
  if (token.is(Token::Resources))
    return true;
  bool mayHoldFunctions = inRegion && (!item.isFunction || holdsContainer);
  StringRef name = token.getName();
  return !mayHoldFunctions && (isFunctionName(name) || isContainerName(name)) &&
         getIndent(token) <= getOwnIndent() && startsOp(before(token));
}

/// After one '}' too many, the rest of a function is still indented.
bool ItemScanner::continuesAfterStrayBrace(const Token &token) const {
  if (!item.isFunction || item.body.empty() || !token.startsLine)
    return false;
  if (token.is('}'))
    return strayReturn && getIndent(token) == getOwnIndent();
  bool closedEarly = !previous.is('}') || !previous.startsLine ||
                     getIndent(previous) > getOwnIndent();
  StringRef name = token.getName();
  return closedEarly && getIndent(token) > getOwnIndent() &&
         !isFunctionName(name) && !isContainerName(name) &&
         !name.ends_with("global");
}

/// While a function's head is typed, its body still belongs to it.
bool ItemScanner::startsBodyWithoutBrace(const Token &token) {
  StringRef name = token.getName();
  bool needsBody = parentheses > 0 ||
                   (head.name.is("func.func") &&
                    !Lexer(text, head.name.getEnd()).next().is("private"));
  if (!needsBody || item.kind != Item::Op || !item.body.empty() ||
      !item.isBalanced || !token.startsLine ||
      getIndent(token) <= getOwnIndent() || isFunctionName(name) ||
      isContainerName(name))
    return false;
  size_t last = skipIndentedLines(text, token.offset, getOwnIndent());
  item.horizon = last + 1 - item.offset;
  return closesIndentedLines(text, last, getOwnIndent());
}

bool ItemScanner::endsBefore(const Token &token) {
  if (token.is(Token::End))
    return true;
  if (braces > 0)
    return isCutBefore(token);
  if (token.offset <= head.name.offset || continuesAfterStrayBrace(token))
    return false;
  if (token.is('}'))
    return item.depth > 0;
  if (token.is(Token::Resources) || token.is("func.func"))
    return true;
  if (!token.startsLine && !previous.is('}'))
    return false;
  if (!startsOp(before(token)))
    return token.startsLine && startsAlias(before(token));
  if (!startsBodyWithoutBrace(token))
    return true;
  braces = 1;
  parentheses = 0;
  inRegion = true;
  item.isBalanced = mayBeNamed = false;
  return false;
}

void ItemScanner::scanCode() {
  if (first.is(Token::Resources)) {
    item.kind = Item::Resources;
    if (first.text.size() >= kLargeConstantSize)
      item.largeConstants.push_back(relative(first.getSpan()));
    end = first.getEnd();
    return;
  }
  if (first.is('}') && item.depth > 0) {
    item.kind = Item::Close;
    --item.depth;
  } else if (startsAlias(before(first))) {
    item.kind = Item::Alias;
    item.name = relative(first.getSpan());
  } else {
    item.kind = Item::Op;
    Lexer ahead = before(first);
    head = readOpHead(ahead);
    item.opName = relative(head.name.getNameSpan());
    item.hasResults = !head.results.empty();
    item.isFunction = isFunctionName(head.name.getName());
    mayBeNamed = !head.name.getName().contains("call");
  }

  take(first);
  // Comments count once code follows them; the last ones are the next item's.
  SmallVector<Token> comments;
  while (item.kind != Item::Open) {
    Token token = lexer.nextOrComment();
    if (token.is(Token::Comment)) {
      if (findDumpTitle(token) || (braces == 0 && isSplitMarker(token)))
        break;
      comments.push_back(token);
      continue;
    }
    if (endsBefore(token))
      break;
    for (const Token &comment : comments)
      takeComment(comment);
    comments.clear();
    take(token);
  }
  if (item.kind == Item::Open) {
    ++item.depth;
    if (skipBlockLabel(lexer))
      end = text.rfind(':', Lexer(lexer).nextOrComment().offset) + 1;
  } else if (braces > 0) {
    item.isBalanced = false;
  }
}

void ItemScanner::finish() {
  item.code = relative({first.offset, end});
  item.body.end = std::min(item.body.end, item.code.end);
  // A gpu.func does not parse without its body.
  if (item.body.empty() || head.name.getName() == "gpu.func")
    item.body = {item.code.end, item.code.end};

  Token next = Lexer(text, end).nextOrComment();
  if (next.is(Token::Comment) && !next.startsLine && !isSplitMarker(next)) {
    takeComment(next);
    end = next.getEnd();
  }
  if (isLastOnLine(text, end))
    end = findNextLine(text, end);
  item.size = end - item.offset;

  // No decision looks past the head of the op that follows.
  readOpHead(lexer);
  for (int i = 0; i < 4; ++i)
    item.horizon = std::max(item.horizon, lexer.next().getEnd() - item.offset);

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

std::vector<Item> bufferlens::scanItems(StringRef text) {
  std::vector<Item> items;
  rescanItems(items, text, {}, text.size());
  return items;
}

void bufferlens::rescanItems(std::vector<Item> &items, StringRef text,
                             Span replaced, size_t newSize) {
  auto stale = llvm::find_if(items, [&](const Item &item) {
    return item.offset + std::max(item.size, item.horizon) >= replaced.begin;
  });
  bool fromStart = stale == items.begin();
  size_t offset =
      fromStart ? getByteOrderMarkSize(text) : stale[-1].getSpan().end;
  unsigned depth = fromStart ? 0 : stale[-1].depth;
  size_t growth = newSize - replaced.size();

  std::vector<Item> fresh;
  auto kept = stale;
  while (true) {
    const Item &item =
        fresh.emplace_back(ItemScanner(text, offset, depth).scan());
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
