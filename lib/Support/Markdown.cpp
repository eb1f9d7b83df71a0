#include "Support/Markdown.h"

#include "llvm/ADT/StringExtras.h"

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

namespace {
enum class Piece : uint8_t { Prose, CodeSpan, CodeBlock };
} // namespace

/// Code comes without its backticks, and a block with the end of its last line.
static void splitMarkdown(StringRef text,
                          function_ref<void(Piece, StringRef)> visit) {
  auto isTick = [](char c) { return c == '`'; };
  size_t proseBegin = 0;
  for (size_t at = 0; at < text.size();) {
    StringRef ticks = text.substr(at).take_while(isTick);
    if (ticks.empty()) {
      at += text[at] == '\\' ? 2 : 1;
      continue;
    }
    size_t begin = at + ticks.size();
    StringRef line = text.substr(begin).split('\n').first;
    StringRef before = text.take_front(at).rtrim(" \t");
    bool isBlock = ticks.size() >= 3 && !line.contains('`') &&
                   (before.empty() || before.ends_with("\n"));
    if (isBlock)
      begin = std::min(begin + line.size() + 1, text.size());
    size_t end = text.find(ticks, begin);
    if (!isBlock &&
        (end == StringRef::npos || text.slice(begin, end).contains("\n\n"))) {
      at = begin;
      continue;
    }
    visit(Piece::Prose, text.slice(proseBegin, isBlock ? before.size() : at));
    visit(isBlock ? Piece::CodeBlock : Piece::CodeSpan, text.slice(begin, end));
    at = proseBegin = std::min(
        text.find_if_not(isTick, std::min(end, text.size())), text.size());
  }
  visit(Piece::Prose, text.substr(proseBegin));
}

std::string bufferlens::confineMarkdown(StringRef markdown) {
  std::string confined;
  splitMarkdown(markdown, [&](Piece piece, StringRef text) {
    if (piece == Piece::CodeSpan)
      confined += asCodeSpan(text);
    else if (piece == Piece::CodeBlock)
      confined += asCodeBlock(text.rtrim());
    else
      for (char c : text) {
        if (StringRef("\\`[]<~").contains(c))
          confined += '\\';
        confined += c;
      }
  });
  return confined;
}

std::string bufferlens::toPlainText(StringRef markdown) {
  std::string plain;
  splitMarkdown(markdown, [&](Piece piece, StringRef text) {
    if (piece != Piece::Prose) {
      plain += piece == Piece::CodeBlock ? text.rtrim() : text.trim();
      return;
    }
    for (size_t at = 0; at < text.size(); ++at) {
      at += text[at] == '\\' && at + 1 < text.size() &&
            llvm::isPunct(text[at + 1]);
      plain += text[at];
    }
  });
  return plain;
}
