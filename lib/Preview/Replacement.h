// Rewrites a function's text into what a pipeline makes of it.
#pragma once

#include "Preview/Preview.h"
#include "Source/Text.h"

namespace bufferlens {

struct Replacement {
  /// Offsets count from the start of the function's first line.
  TextEdits edits;
  Counts delta;

  BUFFERLENS_FIELDS(Replacement, edits, delta)
};

/// The request's focus must be whole lines that hold just the function. There
/// are no edits if a pass fails or changes nothing, or if the new text would
/// not verify or would have more memory errors.
Replacement computeReplacement(PreviewRequest request, MLIRContext &context);

} // namespace bufferlens
