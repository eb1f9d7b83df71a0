// Puts a function as passes left it in the place of its source, with the
// source's comments.
#pragma once

#include "Preview/Result.h"
#include "Support/Text.h"

namespace bufferlens {

/// `lines` are the whole lines of a function in `text`, and start at line
/// `firstLine`. Each comment there stays, in order, beside what became of its
/// line; so do the function's indentation and the file's line ends.
TextEdits reprintFunction(StringRef text, Span lines, unsigned firstLine,
                          const Printed &printed);

} // namespace bufferlens
