#include "Rules/Explanation.h"

using namespace bufferlens;

std::string bufferlens::explainRule(const Rule &rule, unsigned headingLevel) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << std::string(headingLevel, '#') << " " << rule.name << "\n\n"
      << rule.summary << "\n\n"
      << rule.explanation.trim() << "\n";
  if (!rule.example.empty())
    out << "\n```mlir\n" << rule.example.trim() << "\n```\n";
  return text;
}
