#include "Syntax/Expectations.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace bufferlens;

static constexpr llvm::StringLiteral kExpected = "expected-";

/// The end of the line that `--verify-diagnostics` reads; empty if none.
static StringRef findWellFormed(StringRef line) {
  static const llvm::Regex form(
      "expected-(error|warning|remark|note)(-re)? *"
      "(@(above|below|unknown|[-+][0-9]+))? *[{][{].*[}][}]$");
  SmallVector<StringRef> parts;
  return line.contains(kExpected) && form.match(line, &parts) ? parts.front()
                                                              : "";
}

/// The start of the line that a designator points at, from the one at `line`.
static std::optional<size_t> findExpectedLine(StringRef text, size_t line,
                                              StringRef designator) {
  auto step = [&](bool down) {
    if (down ? line == text.size() : line == 0)
      return false;
    line = down ? findNextLine(text, line) : findLineStart(text, line - 1);
    return true;
  };
  if (!designator.consume_front("@"))
    return line;
  designator = designator.ltrim();
  if (designator == "above" || designator == "below") {
    while (step(designator == "below"))
      if (findWellFormed(text.slice(line, findLineEnd(text, line))).empty())
        return line;
    return std::nullopt;
  }
  bool down = !designator.consume_front("-");
  designator.consume_front("+");
  unsigned count = 0;
  if (designator.consumeInteger(10, count))
    return std::nullopt;
  for (; count > 0; --count)
    if (!step(down))
      return std::nullopt;
  return line;
}

static std::optional<Expectation> readExpectation(StringRef text,
                                                  Span comment) {
  StringRef wellFormed = findWellFormed(comment.of(text));
  size_t begin = wellFormed.empty()
                     ? comment.begin + comment.of(text).find(kExpected)
                     : comment.end - wellFormed.size();
  Expectation read{.span = {begin, comment.end},
                   .isWellFormed = !wellFormed.empty()};
  StringRef rest = read.span.of(text).drop_front(kExpected.size());
  read.isError = rest.consume_front("error");
  if (!read.isError && !rest.consume_front("warning") &&
      !rest.consume_front("remark") && !rest.consume_front("note"))
    return std::nullopt;
  read.isRegex = rest.consume_front("-re");
  rest = rest.ltrim();
  StringRef designator =
      rest.starts_with("@") ? rest.split('{').first.rtrim() : "";
  size_t at = comment.end - rest.size();
  read.designator = {at, at + designator.size()};
  read.line = findExpectedLine(text, findLineStart(text, begin), designator);
  read.message = rest.split("{{").second.rsplit("}}").first;
  return read;
}

std::vector<Expectation>
bufferlens::readExpectations(const Document &document) {
  std::vector<Expectation> expectations;
  for (Span comment : document.findDirectives(kExpected))
    if (std::optional<Expectation> read =
            readExpectation(document.getText(), comment))
      expectations.push_back(*read);
  return expectations;
}

std::vector<Span>
bufferlens::dropExpectedErrors(StringRef text,
                               ArrayRef<Expectation> expectations,
                               std::vector<Finding> &findings) {
  std::vector<Span> lines;
  std::vector<StringRef> messages;
  for (const Expectation &expected : expectations) {
    if (expected.isError && expected.line)
      lines.push_back({*expected.line, findNextLine(text, *expected.line)});
    else if (expected.isError)
      messages.push_back(expected.isRegex ? expected.message.split("{{").first
                                          : expected.message);
  }
  llvm::sort(lines);
  auto isExpected = [&](const Finding &finding) {
    auto line = llvm::partition_point(
        lines, [&](Span s) { return s.end <= finding.span.begin; });
    if (line != lines.end() && line->begin < finding.span.end)
      return true;
    // `@unknown` announces an error without a place.
    return llvm::any_of(messages, [&](StringRef message) {
      return StringRef(finding.message).contains(message);
    });
  };
  std::vector<Span> dropped;
  std::erase_if(findings, [&](const Finding &finding) {
    if (finding.severity != Severity::Error || !isExpected(finding))
      return false;
    dropped.push_back(finding.span);
    return true;
  });
  return dropped;
}

/// Where `piece` of the text starts after the edits: in place, or in the new
/// text of an edit that rewrites or moves it. Absent if it is gone.
static std::optional<size_t> follow(StringRef text, Span piece,
                                    ArrayRef<TextEdit> edits, bool mayChange) {
  ptrdiff_t growth = 0;
  std::optional<size_t> kept = piece.begin, rewritten, moved;
  for (const TextEdit &edit : edits) {
    size_t begin = edit.span.begin + growth;
    size_t found = StringRef(edit.text).find(piece.of(text));
    growth += static_cast<ptrdiff_t>(edit.text.size() - edit.span.size());
    if (edit.span.end <= piece.begin) {
      kept = piece.begin + growth;
    } else if (edit.span.contains(piece.begin)) {
      if (found != StringRef::npos)
        return begin + found;
      kept.reset();
      // An op that takes the place of another comes after those that it needs.
      if (StringRef code = StringRef(edit.text).rtrim(); !code.empty())
        rewritten = begin + code.size() - 1;
    }
    if (found != StringRef::npos && !moved)
      moved = begin + found;
  }
  return kept ? kept : moved ? moved : mayChange ? rewritten : std::nullopt;
}

TextEdits bufferlens::keepExpectations(StringRef text,
                                       ArrayRef<Expectation> expectations,
                                       TextEdits edits) {
  if (edits.empty())
    return edits;
  // Only this stretch is edited here, since a file has many fixes.
  const Span edited = {edits.front().span.begin, edits.back().span.end};
  Span window = edited;
  SmallVector<std::pair<const Expectation *, Span>> reached;
  for (const Expectation &expected : expectations) {
    if (expected.designator.empty() || !expected.line)
      continue;
    Span op = {*expected.line + getIndentation(text, *expected.line).size(),
               findLineEnd(text, *expected.line)};
    Span reach = {std::min(expected.span.begin, op.begin),
                  std::max(expected.span.end, op.end)};
    if (op.empty() || !reach.touches(edited))
      continue;
    reached.emplace_back(&expected, op);
    window = {std::min(window.begin, reach.begin),
              std::max(window.end, reach.end)};
  }
  if (reached.empty())
    return edits;

  window.begin = findLineStart(text, window.begin);
  TextEdits inside = edits;
  for (TextEdit &edit : inside)
    edit.span = edit.span.shifted(-window.begin);
  StringRef before = window.of(text);
  std::string after = applyEdits(before, inside);
  LineIndex lines(after);
  TextEdits repairs;
  for (auto [expected, op] : reached) {
    std::optional<size_t> comment =
        follow(before, expected->span.shifted(-window.begin), inside,
               /*mayChange=*/false);
    std::optional<size_t> target =
        follow(before, op.shifted(-window.begin), inside, /*mayChange=*/true);
    if (!comment || !target ||
        !StringRef(after).substr(*comment).starts_with(
            expected->span.of(text)) ||
        findExpectedLine(after, findLineStart(after, *comment),
                         expected->designator.of(text)) ==
            findLineStart(after, *target))
      continue;
    auto distance = static_cast<ptrdiff_t>(lines.getLine(*target) -
                                           lines.getLine(*comment));
    repairs.push_back(
        {expected->designator.shifted(*comment - expected->span.begin),
         (distance < 0 ? "@" : "@+") + std::to_string(distance)});
  }
  // Two equal comments that an edit rewrites are found at one place.
  if (repairs.empty() || failed(sortEdits(repairs)))
    return edits;
  edits = composeEdits(inside, after, repairs);
  for (TextEdit &edit : edits)
    edit.span = edit.span.shifted(window.begin);
  return edits;
}
