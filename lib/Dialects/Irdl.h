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

/// IRDL gives its ops, types and attributes no custom syntax, so any that a
/// file uses cannot be read.
bool isIrdlDialect(MLIRContext &context, StringRef dialect);

} // namespace bufferlens
