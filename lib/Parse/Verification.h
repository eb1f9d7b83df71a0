// Verifies IR op by op, so that one invalid op hides neither errors nor
// findings.
#pragma once

#include "Parse/SourceMap.h"
#include "Support/Finding.h"

namespace bufferlens {

struct VerificationHooks {
  /// True for an invalid op that a rule reports better; it stays as it is.
  function_ref<bool(Operation *)> isExplained;
  /// True for text that names a type or attribute of an unknown dialect.
  function_ref<bool(Span)> mentionsForeign;
  /// Symbols may be defined outside the text.
  bool isFragment = false;
};

struct Verification {
  std::vector<Finding> errors;
  unsigned numExplained = 0;
};

/// Replaces each invalid op in `root` by an opaque one. Errors that may only
/// follow from what is opaque or unknown are left out.
Verification verifyAndIsolate(Operation *root, SourceMap &map,
                              const VerificationHooks &hooks);

} // namespace bufferlens
