#include "Syntax/Syntax.h"

#include "Syntax/Item.h"

using namespace bufferlens;

namespace {
/// What indentation, rather than the braces, is believed about.
enum class Trust : uint8_t { Nothing, MissingOpeners, AllBraces };

class SyntaxReader {
public:
  SyntaxReader(StringRef text, const DenseSet<size_t> &forcedStarts,
               Trust trust)
      : text(text), lexer(text), forcedStarts(forcedStarts), trust(trust) {}

  std::vector<Statement> readFile();

  std::vector<Span> strayBraces;
  /// Braces that are missing.
  size_t numMissing = 0;

private:
  Statement readStatement();
  bool endsBefore(const Token &token, const Token &previous, unsigned braces);
  bool opensRegion(const Statement &owner, const Token &previous);
  void readRegion(const Statement &owner, RegionSyntax &region);
  bool lacksOpeningBrace(const Statement &owner, const Token &next) const;
  bool readBlockLabel();
  void define(StringRef name);

  size_t getIndent(size_t offset) const {
    return getIndentation(text, offset).size();
  }

  StringRef text;
  Lexer lexer;
  const DenseSet<size_t> &forcedStarts;
  Trust trust;
  unsigned depth = 0;
  size_t end = 0;
  DenseSet<StringRef> visible;
  std::vector<StringRef> definitions;
};
} // namespace

void SyntaxReader::define(StringRef name) {
  if (visible.insert(name).second)
    definitions.push_back(name);
}

bool SyntaxReader::readBlockLabel() {
  Lexer inside = lexer;
  if (!skipBlockLabel(lexer))
    return false;
  size_t next = lexer.peek().offset;
  for (Token token = inside.next(); token.offset < next;
       token = inside.next()) {
    end = token.getEnd();
    if (token.is(Token::Value))
      define(token.text);
  }
  return true;
}

void SyntaxReader::readRegion(const Statement &owner, RegionSyntax &region) {
  size_t outerDefinitions = definitions.size();
  ++depth;
  for (Span argument : region.arguments)
    define(argument.of(text));
  region.startsWithLabel = lexer.peek().is(Token::Block);
  size_t indent = getIndent(owner.span.begin);
  bool isIndented =
      trust == Trust::AllBraces && getIndent(lexer.peek().offset) > indent;
  while (true) {
    Token token = lexer.peek();
    size_t column = isIndented && token.startsLine ? getIndent(token.offset)
                                                   : StringRef::npos;
    if (token.is(Token::End) ||
        (token.is('}') ? column < indent
                       : column <= indent && !token.is(Token::Block))) {
      region.isClosed = false;
      ++numMissing;
      break;
    }
    if (token.is('}')) {
      end = lexer.next().getEnd();
      if (column == StringRef::npos || column == indent ||
          column == getIndent(region.span.begin))
        break;
      strayBraces.push_back(token.getSpan());
    } else if (!readBlockLabel()) {
      region.statements.push_back(readStatement());
    }
  }
  region.span.end = end;
  --depth;
  for (; definitions.size() > outerDefinitions; definitions.pop_back())
    visible.erase(definitions.back());
}

bool SyntaxReader::opensRegion(const Statement &owner, const Token &previous) {
  if (owner.isAlias || previous.is("attributes") || previous.isAnyOf("<:") ||
      depth > kMaxNesting + 32)
    return false;
  // `name = {...}` is an attribute, unless it plainly holds code.
  if (previous.is('='))
    return lexer.peek().is(Token::Block) ||
           (!lexer.peek().is(Token::String) && startsOp(lexer) &&
            startsRegionBody(lexer) && lexer.peek().startsLine);
  if (startsRegionBody(lexer))
    return true;
  // Whatever is typed first in a body makes no attribute of it.
  Lexer ahead = lexer;
  Token first = ahead.next();
  StringRef name = owner.head.name.getName();
  if (first.is('}'))
    return isFunctionName(name) || isContainerName(name);
  return first.startsLine && !ahead.next().isAnyOf("=,:}");
}

bool SyntaxReader::lacksOpeningBrace(const Statement &owner,
                                     const Token &next) const {
  if (trust == Trust::Nothing || owner.isAlias || !next.startsLine ||
      next.is('}') || depth > kMaxNesting)
    return false;
  size_t indent = getIndent(owner.span.begin);
  size_t last = skipIndentedLines(text, next.offset, indent);
  return getIndent(next.offset) + next.is(Token::Block) > indent &&
         closesIndentedLines(text, last, indent);
}

bool SyntaxReader::endsBefore(const Token &token, const Token &previous,
                              unsigned braces) {
  if (token.is(Token::End) || forcedStarts.contains(token.offset))
    return true;
  Lexer ahead(text, token.offset);
  if (token.is('}'))
    return braces == 0;
  if (braces > 0) {
    // An op in a dictionary means that the dictionary was never closed.
    bool isOp = token.startsLine && startsOp(ahead) &&
                (token.is(Token::Value) || token.is("return") ||
                 (!previous.isAnyOf("{,=[<(:") && !token.is(Token::String)) ||
                 trust == Trust::AllBraces);
    numMissing += isOp;
    return isOp;
  }
  if (token.is(Token::Resources))
    return true;
  if (token.startsLine)
    return startsOp(ahead) || startsAlias(ahead) || skipBlockLabel(ahead);
  if (token.is(Token::Value) && !previous.isAnyOf("(,")) {
    OpHead head = readOpHead(ahead);
    // In `%a,` at the end of a half-typed line, `%a` is no result of the next.
    return !head.results.empty() && head.name.getName().contains('.') &&
           !text.slice(token.offset, head.name.offset).contains('\n');
  }
  return token.is("func.func") || (previous.is('}') && startsOp(ahead));
}

Statement SyntaxReader::readStatement() {
  Statement statement;
  Token previous = lexer.peek();
  statement.span.begin = previous.offset;
  statement.isAlias = depth == 0 && startsAlias(lexer);
  if (!statement.isAlias)
    statement.head = readOpHead(lexer);
  const Token &name = statement.head.name;
  end = name.getEnd();
  if (name.is(Token::End) && statement.head.results.empty()) {
    statement.head.name.offset = previous.offset;
    end = lexer.next().getEnd();
  } else {
    previous = name;
  }
  if (statement.isAlias) {
    statement.head.name = previous;
    previous = lexer.next();
    end = previous.getEnd();
  }

  SmallVector<Span, 0> undefined;
  llvm::SmallDenseSet<StringRef> seen;
  unsigned braces = 0;
  while (!previous.is(Token::Resources)) {
    Token token = lexer.next();
    if (endsBefore(token, previous, braces)) {
      lexer.rewind(token);
      if (!lacksOpeningBrace(statement, token))
        break;
      RegionSyntax region{{end, end}, std::exchange(undefined, {})};
      region.isOpened = false;
      ++numMissing;
      readRegion(statement, region);
      statement.regions.push_back(std::move(region));
      previous = Token{Token::Punctuation, false, end, "}"};
      braces = 0;
      if (!statement.regions.back().isClosed)
        break;
      continue;
    }
    end = token.getEnd();
    if (token.is('{') && braces == 0 && opensRegion(statement, previous)) {
      RegionSyntax region{{token.offset, end}, std::exchange(undefined, {})};
      seen.clear();
      readRegion(statement, region);
      statement.regions.push_back(std::move(region));
      if (!statement.regions.back().isClosed)
        break;
      token.text = "}";
    } else if (token.isAnyOf("{}")) {
      braces += token.is('{') ? 1 : -1;
    } else if (token.is(Token::Value) && token.text.size() > 1 &&
               !token.getResultNumber() && !visible.contains(token.text) &&
               seen.insert(token.text).second) {
      undefined.push_back(token.getSpan());
    }
    previous = token;
  }
  statement.span.end = end;
  for (const OpHead::ResultGroup &result : statement.head.results)
    define(result.name.of(text));
  return statement;
}

std::vector<Statement> SyntaxReader::readFile() {
  std::vector<Statement> statements;
  for (Token token = lexer.peek(); !token.is(Token::End);
       token = lexer.peek()) {
    if (!token.is('}')) {
      statements.push_back(readStatement());
      continue;
    }
    strayBraces.push_back(lexer.next().getSpan());
  }
  return statements;
}

Syntax::Syntax(StringRef text, const DenseSet<size_t> &forcedStarts) {
  // The reading with the fewest faults wins; of equals, the one that can place
  // them best.
  size_t fewest = SIZE_MAX;
  for (Trust trust :
       {Trust::Nothing, Trust::MissingOpeners, Trust::AllBraces}) {
    SyntaxReader reader(text, forcedStarts, trust);
    std::vector<Statement> read = reader.readFile();
    size_t faults = reader.numMissing + reader.strayBraces.size();
    if (faults <= fewest) {
      statements = std::move(read);
      strayBraces = std::move(reader.strayBraces);
      fewest = faults;
    }
    if (faults == 0)
      break;
  }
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
