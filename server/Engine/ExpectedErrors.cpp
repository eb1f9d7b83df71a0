#include "Engine/ExpectedErrors.h"

#include "Rules/Rule.h"
#include "Syntax/Directives.h"

using namespace bufferlens;

SplitVerdict bufferlens::compareExpectations(const Document &document,
                                             Span split,
                                             ArrayRef<Expectation> expectations,
                                             ArrayRef<StrictError> errors) {
  const LineIndex &lines = document.getLines();
  size_t firstLine = lines.getLine(split.begin);
  auto own = llvm::make_filter_range(
      llvm::make_range(
          llvm::partition_point(
              expectations,
              [&](auto &e) { return e.span.begin < split.begin; }),
          llvm::partition_point(
              expectations, [&](auto &e) { return e.span.begin < split.end; })),
      [](const Expectation &e) { return e.isError && e.isWellFormed; });
  auto hasWords = [](const StrictError &error, const Expectation &expected) {
    return StringRef(error.message).contains(expected.message);
  };
  auto meets = [&](const StrictError &error, const Expectation &expected) {
    return (expected.isRegex || hasWords(error, expected)) &&
           (!error.line || !expected.line ||
            firstLine + *error.line == lines.getLine(*expected.line));
  };
  auto unexpected = llvm::filter_to_vector(errors, [&](const StrictError &e) {
    return llvm::none_of(own,
                         [&](auto &expected) { return meets(e, expected); });
  });

  SplitVerdict verdict{!errors.empty() && unexpected.empty()};
  IgnoreComments ignored(document.getText(), split);
  for (const Expectation &expected : own) {
    size_t line = expected.line.value_or(expected.span.begin);
    if (llvm::any_of(errors, [&](auto &e) { return meets(e, expected); }) ||
        ignored.silences(kStaleExpectation.name, {line, line}))
      continue;
    // Any other error may keep MLIR from coming to this one, or be this one in
    // the words of another release.
    const StrictError *strayed = llvm::find_if(unexpected, [&](auto &error) {
      return error.line && hasWords(error, expected);
    });
    std::string message;
    if (unexpected.empty())
      message = "this error is expected, but MLIR's parser and verifier do not "
                "give it, and the test runs no pass";
    else if (strayed != unexpected.end())
      message = "this error is expected on line " +
                std::to_string(lines.getLine(line) + 1) +
                ", but comes on line " +
                std::to_string(firstLine + *strayed->line + 1);
    else
      continue;
    verdict.unmet.push_back({kStaleExpectation.name.str(),
                             kStaleExpectation.severity, expected.span,
                             message});
  }
  return verdict;
}
