// Draws a function's buffers along its ops, each as high as it is large.
#pragma once

#include "Memory/Canvas.h"

namespace bufferlens {

inline constexpr size_t kMaxRows = 16;

/// Up to `kMaxRows` allocations get a row each, with a mark for every op. More
/// are packed into one map of a fixed height, whatever their number.
void paintTimeline(Canvas &canvas, const FunctionMemory &memory);

} // namespace bufferlens
