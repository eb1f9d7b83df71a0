#include "Parse/OpaqueForm.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

StringRef bufferlens::getWrittenName(Operation *op) {
  auto written = op->getAttrOfType<StringAttr>(kWrittenNameAttr);
  return written ? written.getValue() : op->getName().getStringRef();
}

static int getNestingChange(const Token &token) {
  return static_cast<int>(token.isAnyOf("([{<")) -
         static_cast<int>(token.isAnyOf(")]}>"));
}

static bool looksLikeType(const Token &token) {
  static constexpr llvm::StringLiteral kKeywords[] = {
      "index",   "tensor", "memref", "vector",
      "complex", "tuple",  "bf16",   "none"};
  if (!token.is(Token::Word))
    return token.is(Token::Type);
  StringRef width = token.text;
  return llvm::is_contained(kKeywords, token.text) ||
         ((width.consume_front("i") || width.consume_front("f") ||
           width.consume_front("si") || width.consume_front("ui")) &&
          !width.empty() && llvm::all_of(width, llvm::isDigit));
}

/// Takes a type off the front of `tokens`; empty if there is none.
static StringRef takeType(StringRef text, ArrayRef<Token> &tokens) {
  if (tokens.empty() || !looksLikeType(tokens.front()))
    return {};
  size_t count = 1;
  if (tokens.size() > 1 && tokens[1].is('<'))
    for (int depth = 0; count == 1 || depth > 0; ++count) {
      if (count == tokens.size())
        return {};
      depth += getNestingChange(tokens[count]);
    }
  StringRef type =
      text.slice(tokens.front().offset, tokens[count - 1].getEnd());
  tokens = tokens.drop_front(count);
  return type;
}

/// Most ops end in `: type`, `-> types` or `to type`.
static SmallVector<StringRef> guessResultTypes(StringRef text,
                                               ArrayRef<Token> tokens) {
  size_t start = tokens.size();
  int depth = 0;
  for (auto [index, token] : llvm::enumerate(tokens)) {
    depth += getNestingChange(token);
    if (depth == 0 && (token.is(':') || token.is(Token::Arrow) ||
                       token.is("to") || token.is("into")))
      start = index + 1;
  }
  tokens = tokens.drop_front(start);
  SmallVector<StringRef> types;
  while (!tokens.empty()) {
    tokens = tokens.drop_while([](const Token &t) { return t.isAnyOf("(,"); });
    StringRef type = takeType(text, tokens);
    if (type.empty())
      break;
    types.push_back(type);
  }
  return types;
}

static StringRef guessArgumentType(StringRef text, ArrayRef<Token> tokens,
                                   Span argument) {
  const Token *next = llvm::partition_point(
      tokens, [&](const Token &t) { return t.offset <= argument.begin; });
  if (next == tokens.end() || !next->is(':'))
    return {};
  tokens = ArrayRef(next + 1, tokens.end());
  return takeType(text, tokens);
}

namespace {
/// Writes new text over a statement, around the parts that are kept.
class Overwriter {
public:
  Overwriter(size_t offset, TextEdits &edits) : offset(offset), edits(edits) {}

  Overwriter &operator<<(StringRef text) {
    pending += text;
    return *this;
  }
  void keep(Span span) {
    assert(offset <= span.begin && "what is kept comes in order");
    edits.push_back({{offset, span.begin}, std::exchange(pending, {})});
    offset = span.end;
  }

private:
  size_t offset;
  std::string pending;
  TextEdits &edits;
};
} // namespace

void bufferlens::addOpaqueForm(StringRef text, const Statement &statement,
                               StringRef name, Fidelity fidelity,
                               const LearntTypes &learnt,
                               const KnownTypes &known,
                               RegionPatcher patchRegion, TextEdits &edits) {
  assert(fidelity != Fidelity::AsWritten && !statement.isAlias);
  std::vector<Token> tokens;
  if (fidelity == Fidelity::GuessedTypes)
    tokens = statement.getOwnTokens(text);
  auto choose = [&](Span definition, unsigned number, StringRef guess) {
    auto found = learnt.find({definition.begin, number});
    return found != learnt.end() ? StringRef(found->second)
           : guess.empty()       ? "index"
                                 : guess;
  };

  Overwriter out(statement.head.name.offset, edits);
  out << "\"" << name << "\"()";
  SetVector<StringRef> successors;
  for (const Token &token : tokens)
    if (token.is(Token::Block))
      successors.insert(token.text);
  if (!successors.empty())
    out << "[" << llvm::join(successors, ", ") << "]";

  if (fidelity < Fidelity::Results && !statement.regions.empty()) {
    llvm::ListSeparator regionSeparator;
    out << " (";
    for (const RegionSyntax &region : statement.regions) {
      out << regionSeparator << "{";
      if (!region.startsWithLabel && !region.arguments.empty()) {
        llvm::ListSeparator separator;
        out << "^unread(";
        for (Span argument : region.arguments) {
          (out << separator).keep(argument);
          out << ": "
              << choose(argument, 0, guessArgumentType(text, tokens, argument));
        }
        out << "): ";
      }
      out.keep({region.span.begin + region.isOpened,
                region.span.end - region.isClosed});
      patchRegion(region);
      out << "\n}";
    }
    out << ")";
  }

  SmallVector<StringRef> guesses = guessResultTypes(text, tokens);
  size_t remaining = 0;
  for (const OpHead::ResultGroup &group : statement.head.results)
    remaining += group.count;
  llvm::ListSeparator separator;
  out << known.attributes << " : () -> (";
  for (const OpHead::ResultGroup &group : statement.head.results)
    for (unsigned number = 0; number < group.count; ++number, --remaining) {
      size_t index = guesses.size() - std::min(remaining, guesses.size());
      StringRef guess = guesses.empty() ? "" : guesses[index];
      if (!known.results.empty() && !known.results.end()[-remaining].empty())
        guess = known.results.end()[-remaining];
      out << separator << choose(group.name, number, guess);
    }
  (out << ")").keep({statement.span.end, statement.span.end});
}
