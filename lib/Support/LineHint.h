#pragma once

#include "Support/Fields.h"

#include <string>

namespace bufferlens {

/// A few words that an editor shows at the end of a line.
struct LineHint {
  size_t offset = 0;
  std::string label;
  std::string tooltip;

  BUFFERLENS_FIELDS(LineHint, offset, label, tooltip)
};

} // namespace bufferlens
