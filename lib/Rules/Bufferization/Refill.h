// Spares One-Shot the copy of a tensor whose elements are all one value.
#pragma once

#include "Rules/Bufferization/TensorFunction.h"

namespace bufferlens {

/// For each copied fill or splat, the fix that fills a new tensor instead, if a
/// new analysis confirms it.
DenseMap<OpOperand *, std::shared_ptr<Fix>>
findRefills(const Subject &subject, TensorFunction &function);

} // namespace bufferlens
