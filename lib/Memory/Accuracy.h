// How far a function's figures can be trusted.
#pragma once

#include "Memory/FunctionMemory.h"

namespace bufferlens {

/// Sets the accuracy of a charted function, and notes each reason why a run of
/// it may need more, or less, than `peak`.
void assessAccuracy(FunctionMemory &memory, const Trace &trace,
                    const Peak &peak);

} // namespace bufferlens
