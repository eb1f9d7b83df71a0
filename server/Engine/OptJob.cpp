#include "Engine/OptJob.h"

#include "Dialects/MlirVersion.h"
#include "Engine/FindingOrigin.h"
#include "Process/Subprocess.h"
#include "Syntax/Lexer.h"

using namespace bufferlens;

/// The token that an error points at, or else the first.
static Span locate(StringRef text, size_t begin, const LoggedError &error) {
  size_t offset = begin;
  for (unsigned line = 0; line < error.line.value_or(0); ++line)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  offset = std::min(offset + error.column, findLineEnd(text, offset));
  Span token =
      Lexer(text, {offset, findLineEnd(text, offset)}).next().getSpan();
  if (error.line && token.empty() && offset > 0)
    token = findToken(text, offset - 1).getSpan();
  return token.empty() ? Lexer(text, offset).next().getSpan() : token;
}

OptVerdict OptJob::run(Worker &) const {
  StringRef input = dropByteOrderMark(text);
  if (Lexer(text).next().is(Token::End))
    return {};
  llvm::Expected<ProgramResult> ended = runSubprocess(
      {program, "--allow-unregistered-dialect", "-o", "/dev/null"}, input,
      /*mayWrite=*/true, seconds);
  if (!ended)
    return {.failure = llvm::toString(ended.takeError())};
  if (ended->exitCode == 0)
    return {};
  LoggedError error = findFirstError(ended->log);
  if (!error.hasPlace)
    return {.failure = error.message.empty() ? "it exited with status " +
                                                   Twine(ended->exitCode).str()
                                             : error.message.str()};
  const Rule &rule =
      hasWording(error.message, Wording::AboutAnOp) ? kVerifier : kSyntax;
  return {Finding{rule.name.str(), Severity::Error,
                  locate(text, text.size() - input.size(), error),
                  error.message.str()}};
}

void OptVerdict::overrule(StringRef program, StringRef text, Span split,
                          std::vector<Finding> &findings) const {
  assert(failure.empty() && "there is no verdict");
  std::optional<Finding> theirs = error;
  Span line = {split.end + 1, split.end + 1};
  if (theirs) {
    theirs->span = {split.begin + error->span.begin,
                    split.begin + error->span.end};
    line = {findLineStart(text, theirs->span.begin),
            findLineEnd(text, theirs->span.begin)};
  }
  // The verifier runs only on what has parsed.
  bool hasParsed = !error || error->rule == kVerifier.name;
  std::erase_if(findings, [&](Finding &ours) {
    bool isError = getOrigin(ours) == FindingOrigin::Mlir;
    if (!split.touches(ours.span.begin) ||
        !(isError || ours.rule == kOtherVersion.name))
      return false;
    if (line.touches(ours.span.begin)) {
      // Ours may have notes and a fix.
      if (isError && (ours.fix || ours.message == error->message))
        theirs = ours;
      return true;
    }
    bool isBefore = ours.span.begin < line.begin;
    if (isError && (ours.rule == kSyntax.name ? hasParsed || isBefore
                                              : hasParsed && isBefore))
      ours = {kOtherVersion.name.str(), kOtherVersion.severity, ours.span,
              "'" + program.str() + "' accepts this, but it is not checked, " +
                  "since " + getMlirName() + " does not: " + ours.message};
    return false;
  });
  if (theirs)
    findings.push_back(std::move(*theirs));
}
