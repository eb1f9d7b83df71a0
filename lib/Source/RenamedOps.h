// Ops that older versions of MLIR spelled differently.
#pragma once

#include "Source/Finding.h"
#include "Source/Syntax.h"

namespace bufferlens {

/// For an op that this MLIR does not have: a `syntax` finding that names
/// today's spelling, with a fix if that is mechanical. The fix holds its edits,
/// and is dropped later unless the op then parses and verifies.
std::optional<Finding> explainRenamedOp(StringRef text,
                                        const Statement &statement);

} // namespace bufferlens
