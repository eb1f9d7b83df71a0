// Rewrites a function's text into what a pipeline makes of it.
#pragma once

#include "Preview/Preview.h"
#include "Support/Text.h"

namespace bufferlens {

struct Replacement {
  /// Offsets count from the start of the function's first line.
  TextEdits edits;
  /// Why there are no edits.
  std::string objection;

  BUFFERLENS_FIELDS(Replacement, edits, objection)
};

/// The request's focus must be whole lines that hold just the function. There
/// are no edits if a pass fails or changes nothing, if the new text would not
/// verify or would have more memory errors, or if it `mustFree` and does not,
/// or might free what is not its own or is still in use.
Replacement computeReplacement(PreviewRequest request, bool mustFree,
                               MLIRContext &context);

} // namespace bufferlens
