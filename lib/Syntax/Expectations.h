// The comments that `--verify-diagnostics` reads:
//
//   // expected-error @+1 {{incorrect number of indices}}
#pragma once

#include "Support/Finding.h"
#include "Syntax/Document.h"

namespace bufferlens {

struct Expectation {
  /// From `expected-` to the end of the comment.
  Span span;
  /// `@+1` or `@below`; empty if it has none.
  Span designator;
  /// The start of the line that it points at; absent for `@unknown`.
  std::optional<size_t> line;
  StringRef message;
  bool isError = false;
  bool isRegex = false;
  /// Otherwise MLIR takes it for a plain comment.
  bool isWellFormed = false;
};

/// In order.
std::vector<Expectation> readExpectations(const Document &document);

/// Drops the errors that an `expected-error` announces, and returns where they
/// were.
std::vector<Span> dropExpectedErrors(StringRef text,
                                     ArrayRef<Expectation> expectations,
                                     std::vector<Finding> &findings);

/// `edits`, with those that keep each `@+N`, `@-N`, `@above` and `@below` on
/// its op where they add or remove lines. Applying it twice changes nothing.
TextEdits keepExpectations(StringRef text, ArrayRef<Expectation> expectations,
                           TextEdits edits);

} // namespace bufferlens
