// The marker that a test gives to `--split-input-file`, in place of `// -----`.
#pragma once

#include "Syntax/Item.h"

namespace bufferlens {

/// Whether lit takes the comment for a RUN, DEFINE, REDEFINE or XFAIL line.
bool isLitComment(StringRef comment);

/// The first that the comments name. Empty for the usual one.
std::string findSplitMarker(ArrayRef<StringRef> runComments);

/// As in `Item.h`, for a text whose splits begin at lines that start with
/// `marker`.
void rescanItems(std::vector<Item> &items, StringRef text, Span replaced,
                 size_t newSize, StringRef marker);

} // namespace bufferlens
