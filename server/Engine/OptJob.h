// Asks the project's own `*-opt` program whether a split is valid.
#pragma once

#include "Process/Worker.h"
#include "Support/Finding.h"

namespace bufferlens {

struct OptVerdict {
  /// Replaces what MLIR's parser and verifier found in `split`, as far as the
  /// program has read.
  void overrule(StringRef program, StringRef text, Span split,
                std::vector<Finding> &findings) const;

  /// The first error, with its span in the split's text.
  std::optional<Finding> error;
  /// Why there is no verdict.
  std::string failure;

  BUFFERLENS_FIELDS(OptVerdict, error, failure)
};

struct OptJob {
  static constexpr llvm::StringLiteral kName = "opt";
  using Result = OptVerdict;
  Result run(Worker &worker) const;

  std::string program;
  std::string text;
  unsigned seconds = 0;

  BUFFERLENS_FIELDS(OptJob, program, text, seconds)
};

} // namespace bufferlens
