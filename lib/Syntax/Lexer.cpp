#include "Syntax/Lexer.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace bufferlens;

namespace {
enum CharacterClass : uint8_t {
  Digit = 1,
  WordStart = 2,
  WordPart = 4,
  SuffixPart = 8,
  Blank = 16
};
} // namespace

static constexpr std::array<uint8_t, 256> kClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (int c = '0'; c <= '9'; ++c)
    classes[c] = Digit | WordPart | SuffixPart;
  for (int c = 'a'; c <= 'z'; ++c)
    classes[c] = classes[c - 'a' + 'A'] = WordStart | WordPart | SuffixPart;
  classes['_'] = WordStart | WordPart | SuffixPart;
  classes['$'] = classes['.'] = WordPart | SuffixPart;
  classes['-'] = SuffixPart;
  classes[' '] = classes['\t'] = classes['\r'] = classes['\n'] = Blank;
  return classes;
}();

static bool isIn(char c, uint8_t characterClass) {
  return kClasses[static_cast<unsigned char>(c)] & characterClass;
}

/// Without any CR at its end, so that the token is the same when it is read
/// again from a text that stops after it.
static size_t findRestOfLine(StringRef text, size_t offset) {
  return offset +
         text.slice(offset, findLineEnd(text, offset)).rtrim('\r').size();
}

StringRef Token::getName() const {
  if (kind == Value)
    return text.split('#').first;
  if (kind != Symbol && kind != String)
    return text;
  StringRef name = text.drop_front(kind == Symbol ? 1 : 0);
  if (name.consume_front("\""))
    name.consume_back("\"");
  return name;
}

Span Token::getNameSpan() const {
  StringRef name = getName();
  size_t begin = offset + (name.data() - text.data());
  return {begin, begin + name.size()};
}

std::optional<unsigned> Token::getResultNumber() const {
  unsigned number = 0;
  if (text.split('#').second.getAsInteger(10, number))
    return std::nullopt;
  return number;
}

void Lexer::skipWhile(uint8_t characterClass) {
  const char *cursor = text.data() + offset;
  const char *end = text.end();
  while (cursor < end && isIn(*cursor, characterClass))
    ++cursor;
  offset = cursor - text.data();
}

void Lexer::skipString() {
  while (true) {
    size_t quote = std::min(text.find('"', offset), text.size());
    StringRef content = text.slice(offset, quote);
    if (quote == text.size() || content.contains('\n')) {
      offset = findRestOfLine(text, offset);
      return;
    }
    offset = quote + 1;
    if ((content.size() - content.rtrim('\\').size()) % 2 == 0)
      return;
  }
}

void Lexer::skipSuffixId() {
  skipWhile(isIn(at(offset), Digit) ? Digit : SuffixPart);
}

bool Lexer::skipLargeConstant() {
  // Looking for '<' too keeps a run of unclosed constants linear.
  StringRef head = text.substr(offset + 1, kLargeConstantSize);
  if (at(offset) != '<')
    return false;
  if (size_t angle = head.find_first_of("<>"); angle != StringRef::npos) {
    noteLookahead(offset + angle + 2);
    return false;
  }
  size_t close = text.find('>', offset);
  noteLookahead(std::min(close, text.size()) + 1);
  if (close == StringRef::npos)
    return false;
  StringRef content = text.slice(offset + 1, close);
  bool isHex = content.starts_with("\"0x") && content.ends_with("\"");
  // In a string or a comment, the '>' may not be the end.
  if (!isHex && (content.contains('"') || content.contains('/')))
    return false;
  offset = close + 1;
  return true;
}

Token::Kind Lexer::lex() {
  size_t begin = offset;
  char first = text[offset++];
  if (isIn(first, WordStart | Digit)) {
    skipWhile(WordPart);
    if (isIn(first, Digit))
      return Token::Number;
    return first == 'd' && text.slice(begin, offset) == "dense" &&
                   skipLargeConstant()
               ? Token::LargeConstant
               : Token::Word;
  }
  switch (first) {
  case '%':
    skipSuffixId();
    if (at(offset) == '#' && isIn(at(offset + 1), Digit)) {
      ++offset;
      skipWhile(Digit);
    }
    return Token::Value;
  case '^':
    skipSuffixId();
    return Token::Block;
  case '#':
    skipSuffixId();
    return Token::Attribute;
  case '!':
    skipSuffixId();
    return Token::Type;
  case '@':
    if (at(offset) == '"') {
      ++offset;
      skipString();
    } else {
      skipWhile(WordPart);
    }
    return Token::Symbol;
  case '"':
    skipString();
    return Token::String;
  case '/':
    if (at(offset) != '/')
      break;
    offset = findRestOfLine(text, offset);
    return Token::Comment;
  case '-':
    if (at(offset) != '>')
      break;
    ++offset;
    return Token::Arrow;
  case '{':
    if (at(offset) != '-' || at(offset + 1) != '#')
      break;
    offset += 2;
    do
      offset = std::min(text.find('#', offset), text.size()) + 1;
    while (offset < text.size() && text.substr(offset, 2) != "-}");
    offset = std::min(offset + 2, text.size());
    return Token::Resources;
  default:
    break;
  }
  return Token::Punctuation;
}

Token Lexer::nextOrComment() {
  skipWhile(Blank);
  Token token;
  token.offset = offset;
  size_t before = offset;
  while (before > 0 && (text[before - 1] == ' ' || text[before - 1] == '\t'))
    --before;
  token.startsLine = before == 0 || text[before - 1] == '\n';
  if (offset < text.size())
    token.kind = lex();
  token.text = StringRef(text.data() + token.offset, offset - token.offset);
  // Two more bytes decide whether `%a` is `%a#1`, and `{` is `{-#`.
  noteLookahead(offset + 2);
  return token;
}

Token Lexer::next() {
  Token token = nextOrComment();
  while (token.is(Token::Comment))
    token = nextOrComment();
  return token;
}

std::vector<Token> bufferlens::tokenize(StringRef text, Span span) {
  std::vector<Token> tokens;
  Lexer lexer(text, span);
  for (Token token = lexer.next(); !token.is(Token::End); token = lexer.next())
    tokens.push_back(token);
  return tokens;
}

std::vector<Token> bufferlens::findComments(StringRef text, Span span) {
  std::vector<Token> comments;
  Lexer lexer(text, span);
  for (Token token = lexer.nextOrComment(); !token.is(Token::End);
       token = lexer.nextOrComment())
    if (token.is(Token::Comment))
      comments.push_back(token);
  return comments;
}

std::string bufferlens::unescapeName(StringRef written) {
  std::string name;
  while (!written.empty()) {
    uint8_t byte = 0;
    if (written.size() < 2 || !written.consume_front("\\")) {
      name += written.front();
    } else if (written.size() >= 2 &&
               llvm::tryGetHexFromNibbles(written[0], written[1], byte)) {
      name += static_cast<char>(byte);
      written = written.drop_front();
    } else {
      name += written[0] == 'n' ? '\n' : written[0] == 't' ? '\t' : written[0];
    }
    written = written.drop_front();
  }
  return name;
}

Token bufferlens::findToken(StringRef text, size_t offset) {
  Lexer lexer(text, findLineStart(text, offset));
  Token token = lexer.nextOrComment();
  while (!token.is(Token::End) && token.getEnd() < offset)
    token = lexer.nextOrComment();
  if (token.getEnd() == offset) {
    Token next = lexer.nextOrComment();
    bool isName = !next.is(Token::Punctuation) && !next.is(Token::End);
    if (next.offset == offset && (isName || token.is(Token::Punctuation)))
      return next;
  }
  return token.offset <= offset ? token : Token{.offset = offset};
}
