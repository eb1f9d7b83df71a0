// Converts between MLIR's bytecode and its text.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/Error.h"

namespace bufferlens {

/// Looks only at the first bytes.
bool isBytecode(StringRef contents);

/// IR that fails the verifier is printed in generic form, so that its errors
/// can be shown.
llvm::Expected<std::string> printBytecode(StringRef bytes, bool withLocations,
                                          MLIRContext &context);

/// An op with no `loc(...)` gets its place in the file `name`.
llvm::Expected<std::string> writeBytecode(StringRef text, StringRef name,
                                          MLIRContext &context);

} // namespace bufferlens
