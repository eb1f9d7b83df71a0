// The stretches of text that a selection grows through.
#pragma once

#include "Syntax/Outline.h"

namespace bufferlens {

/// Innermost first, each holding the one before: the token at `offset`, the
/// brackets, ops and regions around it, its modules, its split, and the file.
std::vector<Span> findSelections(const Outline &outline, size_t offset);

} // namespace bufferlens
