#include "Syntax/Log.h"

#include "Syntax/Grammar.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

/// The size of the terminal's control sequence that begins `text`.
static size_t getEscapeSize(StringRef text) {
  assert(text.starts_with("\x1B"));
  if (!text.substr(1).starts_with("["))
    return 1;
  size_t last =
      std::min(text.find_first_not_of("0123456789;?", 2), text.size());
  return last + (last < text.size() && llvm::isAlpha(text[last]));
}

static std::string dropEscapes(StringRef line) {
  std::string plain;
  for (size_t at = line.find('\x1B'); at != StringRef::npos;
       at = line.find('\x1B')) {
    plain += line.take_front(at);
    line = line.drop_front(at + getEscapeSize(line.substr(at)));
  }
  return plain += line;
}

static bool isBanner(StringRef line) {
  line = line.ltrim();
  return line.starts_with("//") && findDumpTitle(Lexer(line).nextOrComment());
}

static bool hasBanner(StringRef text) {
  for (size_t at = text.find(kBannerWords); at != StringRef::npos;
       at = text.find(kBannerWords, findNextLine(text, at)))
    if (isBanner(dropEscapes(dropByteOrderMark(
            text.slice(findLineStart(text, at), findLineEnd(text, at))))))
      return true;
  return false;
}

/// `f.mlir:5:8: remark: ...`, `loc("x"): error: ...` or `warning: ...`
static bool isDiagnostic(StringRef line) {
  if (line.empty() || llvm::isSpace(line.front()) || line.starts_with("//"))
    return false;
  for (StringRef kind : {"error:", "warning:", "remark:", "note:"}) {
    size_t at = line.find(kind);
    StringRef place = line.take_front(at);
    if (at == 0 || (at != StringRef::npos && place.consume_back(": ") &&
                    (place.starts_with("loc(") || !place.contains('"'))))
      return true;
  }
  return false;
}

/// What a diagnostic prints under the line that it quotes.
static bool isCaret(StringRef line) {
  return line.find_first_not_of(" \t~^") == StringRef::npos &&
         line.contains('^');
}

static int countOpenBraces(StringRef line) {
  int open = 0;
  Lexer lexer(line);
  for (Token token = lexer.next(); !token.is(Token::End); token = lexer.next())
    open += static_cast<int>(token.is('{')) - static_cast<int>(token.is('}'));
  return open;
}

/// An alias, a module or a function, which no prose is taken for.
static bool surelyStartsIr(StringRef line) {
  Lexer lexer(line);
  if (startsAlias(lexer) || line.starts_with("{-#"))
    return true;
  Token name = lexer.next();
  Token next = lexer.next();
  if (!isContainerName(name.getName()) && !isFunctionName(name.getName()))
    return false;
  return name.is(Token::String)
             ? next.is('(')
             : next.is('{') || next.is("attributes") ||
                   next.is(Token::Symbol) || lexer.next().is(Token::Symbol);
}

/// Whether the line, at the top level, can follow one that is IR.
static bool mayContinueIr(StringRef line) {
  Lexer lexer(line);
  Token first = lexer.next();
  Token second = lexer.next();
  if (first.offset > 0 || first.isAnyOf(")}") || first.is(Token::Arrow) ||
      line.rtrim() == "{")
    return true;
  // As in `compile.py: done`, `Done.` and a pipeline's `builtin.module(`.
  bool isProse = first.is(Token::Word) &&
                 (first.text.ends_with(".") || second.offset == first.getEnd());
  return !isProse && startsOp(Lexer(line));
}

namespace {
/// Decides line by line. It counts only the braces of lines that are not
/// indented, which is enough to tell whether an op of the top level is open.
class LogReader {
public:
  /// Neither line has colour codes or its line end.
  bool isNoise(StringRef line, StringRef nextLine);

private:
  bool isPartOfDiagnostic(StringRef line, StringRef nextLine);

  enum class After : uint8_t { Banner, Ir, Noise };
  After place = After::Noise;
  int openBraces = 0;
  bool isInResources = false;
  /// Of the op that a diagnostic prints.
  int quotedBraces = 0;
  bool awaitsQuotedOp = false;
};
} // namespace

bool LogReader::isPartOfDiagnostic(StringRef line, StringRef nextLine) {
  if (isDiagnostic(line)) {
    awaitsQuotedOp = line.rtrim().ends_with("operation:");
    quotedBraces = line.rtrim().ends_with("{") ? countOpenBraces(line) : 0;
    return true;
  }
  if (std::exchange(awaitsQuotedOp, false) || quotedBraces > 0) {
    quotedBraces += countOpenBraces(line);
    return true;
  }
  return isCaret(line) || isCaret(nextLine);
}

bool LogReader::isNoise(StringRef line, StringRef nextLine) {
  if (isBanner(line)) {
    *this = {};
    place = After::Banner;
    return false;
  }
  if (isPartOfDiagnostic(line, nextLine)) {
    if (place == After::Ir && openBraces <= 0)
      place = After::Noise;
    return true;
  }
  StringRef words = line.ltrim();
  if (words.empty() || words.starts_with("//"))
    return false;
  if (isInResources || words.starts_with("{-#")) {
    isInResources = !words.contains("#-}");
    return false;
  }
  if (place != After::Banner && openBraces <= 0 && !surelyStartsIr(line) &&
      (place == After::Noise || !mayContinueIr(line))) {
    place = After::Noise;
    return true;
  }
  if (words.size() == line.size())
    openBraces = std::max(0, openBraces + countOpenBraces(line));
  place = After::Ir;
  return false;
}

std::optional<std::string> bufferlens::blankLog(StringRef text) {
  if (!hasBanner(text))
    return std::nullopt;
  std::string code = text.str();
  for (size_t at = text.find('\x1B'); at != StringRef::npos;
       at = text.find('\x1B', at + 1))
    std::fill_n(&code[at], getEscapeSize(text.substr(at)), ' ');

  auto getLine = [&](size_t begin) {
    return Span{begin, std::max(begin, findLineEnd(text, begin))};
  };
  LogReader reader;
  Span line = getLine(getByteOrderMarkSize(text));
  std::string plain = dropEscapes(line.of(text));
  while (line.begin < text.size()) {
    Span next = getLine(findNextLine(text, line.end));
    std::string nextPlain = dropEscapes(next.of(text));
    if (reader.isNoise(plain, nextPlain))
      std::fill_n(&code[line.begin], line.size(), ' ');
    line = next;
    plain = std::move(nextPlain);
  }
  return code;
}

std::string DumpTitle::str() const {
  return ((isBefore ? "before '" : "after '") + pass + "'").str();
}

DumpTitle bufferlens::readDumpTitle(StringRef title) {
  DumpTitle read;
  read.isBefore = title.consume_front("Before ");
  title.consume_front("After ");
  if (auto [pass, anchor] = title.rsplit(" ('");
      anchor.contains("' operation")) {
    title = pass;
    read.anchorOp = anchor.split('\'').first;
    read.anchorSymbol = anchor.split('@').second.rtrim(')').trim('"');
  }
  // Later releases print `Class: flag{options}`.
  auto [name, flag] = title.split(": ");
  flag = flag.split('{').first;
  if (flag.empty() && title.ends_with(")") && title.contains(" (") &&
      !title.contains('{'))
    std::tie(name, flag) = title.drop_back().rsplit(" (");
  read.hasFailed = name.consume_back(" Failed");
  read.pass = flag.empty() ? name : flag;
  return read;
}

std::optional<DumpTitle> bufferlens::findDumpAt(const Outline &outline,
                                                size_t offset) {
  Span title = outline.getSplit(outline.findItem(offset)).title;
  if (title.empty())
    return std::nullopt;
  return readDumpTitle(title.of(outline.text));
}
