// Puts a user's text into Markdown so that it stays text.
#pragma once

#include "Support/LLVM.h"

#include <string>

namespace bufferlens {

std::string asCodeSpan(StringRef text);
/// Fenced and marked as MLIR, with a line end after it.
std::string asCodeBlock(StringRef text);
std::string escapeMarkdown(StringRef text);

} // namespace bufferlens
