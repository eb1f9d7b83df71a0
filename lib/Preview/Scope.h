// Chooses the text that a preview runs on, without parsing it.
#pragma once

#include "Preview/Preview.h"
#include "Syntax/Document.h"

namespace bufferlens {

/// `common` with the text of one split.
PreviewRequest requestSplit(const Document &document, const Split &split,
                            PreviewRequest common);

/// The item of the function, or other symbol with a body, at `offset`.
std::optional<unsigned> findFunction(const Document &document, size_t offset);
/// The item of the first function with that name, given without its '@'.
std::optional<unsigned> findFunctionNamed(const Document &document,
                                          ArrayRef<Split> splits,
                                          StringRef name);

/// Of the functions with that name, the nearest to `offset`.
std::optional<unsigned> findFunctionNear(const Document &document,
                                         size_t offset, StringRef name);

/// Runs on the function's whole split, and shows only the function.
PreviewRequest requestFunction(const Document &document, unsigned item,
                               PreviewRequest common);

/// The same, but what the function does not refer to is blanked, so that it
/// can stop neither the parser nor a pass. Lines keep their numbers.
PreviewRequest requestFunctionAlone(const Document &document, unsigned item,
                                    PreviewRequest common);

} // namespace bufferlens
