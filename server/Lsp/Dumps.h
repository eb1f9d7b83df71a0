// What the lens on a dump's banner says. `addDumps` serves its diff.
#pragma once

#include "Lsp/Binder.h"

namespace bufferlens {

/// Where the lines of the banners start.
std::vector<size_t> findBanners(const Outline &outline);

/// Calls `then` with a title for each of these banners.
void describeDumps(Request &request, const std::vector<size_t> &banners,
                   std::function<void(const std::vector<std::string> &)> then);

} // namespace bufferlens
