#include "Support/Markdown.h"

using namespace bufferlens;

/// Longer than any run of backticks in the text.
static std::string getFence(StringRef text, size_t minimum) {
  size_t run = 0;
  for (char c : text) {
    run = c == '`' ? run + 1 : 0;
    minimum = std::max(minimum, run + 1);
  }
  return std::string(minimum, '`');
}

std::string bufferlens::asCodeSpan(StringRef text) {
  std::string fence = getFence(text, 1);
  std::string padding = fence.size() > 1 ? " " : "";
  std::string line = text.str();
  llvm::replace(line, '\n', ' ');
  return fence + padding + line + padding + fence;
}

std::string bufferlens::asCodeBlock(StringRef text) {
  std::string fence = getFence(text, 3);
  return fence + "mlir\n" + text.str() + "\n" + fence + "\n";
}

std::string bufferlens::escapeMarkdown(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (StringRef("\\`*_[]<>&~|!$").contains(c))
      escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}
