// MLIR passes: `bufferlens-simplify` applies the safe fixes, and
// `bufferlens-pack` puts static buffers into an arena.
#pragma once

#include "mlir/Pass/Pass.h"

namespace bufferlens {

void registerPasses();

} // namespace bufferlens
