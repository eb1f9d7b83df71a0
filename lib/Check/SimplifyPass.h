// The safe fixes as an MLIR pass, `bufferlens-simplify`.
#pragma once

#include "mlir/Pass/Pass.h"

namespace bufferlens {

std::unique_ptr<mlir::Pass> createSimplifyPass();
void registerSimplifyPass();

} // namespace bufferlens
