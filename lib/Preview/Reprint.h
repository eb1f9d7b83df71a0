// Puts a function as passes left it in the place of its source, and changes no
// more of the text than they changed of the IR.
//
// A printed line's *home* is the source line that it stands for: that of the
// same op, label or closing brace. An op that a pass has only derived from
// another, such as the dealloc before a return, has none. An op that is printed
// the same before and after the passes keeps its source text.
#pragma once

#include "Preview/Result.h"
#include "Support/Text.h"

namespace bufferlens {

/// `lines` are the whole lines of a function in `text`, and start at line
/// `firstLine`. A comment after an op goes where the op goes. All others stay
/// in order, since that of CHECK lines matters.
TextEdits reprintFunction(StringRef text, Span lines, unsigned firstLine,
                          const Printed &before, const Printed &after);

} // namespace bufferlens
