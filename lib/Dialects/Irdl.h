// Dialects that a file of IRDL defines.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/Error.h"

namespace bufferlens {

/// Adds the dialects of `text`, which each context then loads on first use.
/// IRDL has no word for memory effects, so an `irdl.operation` may give them by
/// operand or result: `attributes {bufferlens.effects = {buffer = "free"}}`.
llvm::Error registerIrdlDialects(StringRef text, StringRef fileName,
                                 DialectRegistry &registry);

} // namespace bufferlens
