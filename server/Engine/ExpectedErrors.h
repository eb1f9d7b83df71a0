// Holds a test's `expected-error` comments to what MLIR says of their split.
//
// A check recovers from an error and goes on, so it finds errors that MLIR
// never comes to, and it misses those that only a whole module shows. Such a
// split is therefore parsed once more, as the test would parse it.
#pragma once

#include "Parse/StrictParse.h"
#include "Process/Worker.h"
#include "Syntax/Expectations.h"

namespace bufferlens {

struct StrictParseJob {
  static constexpr llvm::StringLiteral kName = "strict-parse";
  using Result = std::optional<std::vector<StrictError>>;
  Result run(Worker &worker) const {
    return parseStrictly(worker.getRegistry(), text);
  }

  std::string text;
  BUFFERLENS_FIELDS(StrictParseJob, text)
};

struct SplitVerdict {
  /// MLIR gives errors, and the test expects them all.
  bool failsAsExpected = false;
  /// The expectations that are stale, unless a pass meets them.
  std::vector<Finding> unmet;
};

/// `expectations` are the document's, and `errors` those of `split`.
SplitVerdict compareExpectations(const Document &document, Span split,
                                 ArrayRef<Expectation> expectations,
                                 ArrayRef<StrictError> errors);

} // namespace bufferlens
