// Compares texts line by line.
#pragma once

#include "Support/Text.h"

namespace bufferlens {

/// Edits of whole lines that turn `before` into `after`. A line includes its
/// line end.
TextEdits diffLines(StringRef before, StringRef after);

/// What the edits change, in the form that `patch` applies. Empty if they
/// change nothing.
std::string formatUnifiedDiff(StringRef before, ArrayRef<TextEdit> edits,
                              StringRef beforeName, StringRef afterName);

/// The indices of a longest strictly increasing series among the numbers.
std::vector<size_t> findLongestRise(ArrayRef<size_t> numbers);

} // namespace bufferlens
