// Puts a user's text into Markdown so that it stays text.
#pragma once

#include "Support/LLVM.h"

#include <string>

namespace bufferlens {

std::string asCodeSpan(StringRef text);
/// Fenced and marked as MLIR, with a line end after it.
std::string asCodeBlock(StringRef text);
std::string escapeMarkdown(StringRef text);
/// For a text that is meant as Markdown. It keeps its code and emphasis, but
/// can hold no HTML, link or image, and leaves no block of code open.
std::string confineMarkdown(StringRef markdown);
/// Takes away fences, backticks and escapes.
std::string toPlainText(StringRef markdown);

} // namespace bufferlens
