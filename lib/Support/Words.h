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

} // namespace bufferlens
