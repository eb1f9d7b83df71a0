// The completions that come from the definitions of ops.
#pragma once

#include "Navigation/Completion.h"
#include "Syntax/SyntaxTree.h"
#include "TableGen/OpDefinition.h"

namespace bufferlens {

/// With its documentation, and a snippet of its form.
Completion completeOp(const OpDefinition &op);

/// Adds what the op's format allows at `start`, for an op that MLIR's parser
/// does not know.
void addFormatCompletions(const OpDefinition &op, StringRef text,
                          const Statement &statement, size_t start,
                          Completions &completions);

} // namespace bufferlens
