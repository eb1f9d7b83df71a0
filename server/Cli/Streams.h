// Makes a full or closed stdout an error like any other.
#pragma once

#include "Support/LLVM.h"

namespace bufferlens {

/// Call it before anything is opened or printed.
void guardStandardStreams();

/// Fails if any output was lost, and has then printed why.
LogicalResult finishOutput();

} // namespace bufferlens
