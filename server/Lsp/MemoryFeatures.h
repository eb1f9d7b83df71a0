// The memory view, and the code lenses and inlay hints that sum it up.
#pragma once

#include "Lsp/Binder.h"

namespace bufferlens {

/// Calls back with the hints on sizes and deallocs that the settings ask for.
void getMemoryHints(Request &request, const SmallVector<unsigned> &units,
                    std::function<void(std::vector<LineHint>)> then);

} // namespace bufferlens
