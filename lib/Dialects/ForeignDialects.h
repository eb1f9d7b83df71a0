// Lets types and attributes of unknown dialects stand wherever known ones may.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/MLIRContext.h"

#include <memory>

namespace bufferlens {

/// A single-threaded context that takes unknown dialects.
std::unique_ptr<MLIRContext> createContext(const DialectRegistry &registry);

bool isForeignDialect(MLIRContext &context, StringRef dialect);

/// Whether MLIR itself has it, rather than a plugin or a project.
bool isUpstreamDialect(StringRef dialect);

/// MLIR refuses an attribute of an unloaded dialect as a memory space, so this
/// loads a dialect of that name which accepts anything.
void loadStandInDialect(MLIRContext &context, StringRef dialect);

} // namespace bufferlens
