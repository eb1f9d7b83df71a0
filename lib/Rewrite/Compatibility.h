// Chooses fixes that can be applied together.
#pragma once

#include "Rewrite/Fix.h"

namespace bufferlens {

/// Fixes are applied in rounds until none is left; this stops two that would
/// undo each other.
inline constexpr unsigned kMaxFixRounds = 10000;

/// Takes each fix, in order, that conflicts with none taken before it.
SmallVector<const Fix *> selectCompatible(ArrayRef<const Fix *> fixes);

Rewrite combineFixes(ArrayRef<const Fix *> fixes);

} // namespace bufferlens
