// English for messages.
#pragma once

#include "Support/LLVM.h"

#include <string>

namespace bufferlens {

/// Such as "1 copy" or "2 copies".
inline std::string countOf(size_t number, StringRef noun) {
  StringRef ending = number == 1 ? "" : noun.consume_back("y") ? "ies" : "s";
  return (Twine(number) + " " + noun + ending).str();
}

/// Such as "a, b or c".
inline std::string listChoices(ArrayRef<std::string> choices) {
  std::string list;
  for (auto [index, choice] : llvm::enumerate(choices))
    list += (index == 0                    ? ""
             : index + 1 == choices.size() ? " or "
                                           : ", ") +
            choice;
  return list;
}

} // namespace bufferlens
