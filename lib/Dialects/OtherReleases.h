// Tells a mistake from what another release of MLIR, or a project, may accept.
#pragma once

#include "Support/Finding.h"
#include "Syntax/SyntaxTree.h"

#include "mlir/IR/Operation.h"

namespace bufferlens {

/// For an op that its dialect, which is loaded, does not have.
Excuse excuseUnknownOp(MLIRContext &context, StringRef name);

/// For an op or alias that the parser refused with that message, before its
/// text ran out.
Excuse excuseSyntax(StringRef text, const Statement &statement,
                    StringRef message);

/// For an op that the verifier refused with that message.
Excuse excuseInvalidOp(Operation *op, StringRef message);

} // namespace bufferlens
