// Ops that older versions of MLIR spelled differently.
#pragma once

#include "Support/Finding.h"
#include "Syntax/SyntaxTree.h"

namespace bufferlens {

/// For an op that this MLIR does not have: a `syntax` finding that names
/// today's spelling, with an unsafe fix if that is mechanical. The fix holds
/// its edits, and is dropped later unless the op then parses and verifies.
std::optional<Finding> explainRenamedOp(StringRef text,
                                        const Statement &statement);

/// The same, for an op that MLIR's parser refused with that message.
std::optional<Finding>
explainOldSyntax(StringRef text, const Statement &statement, StringRef message);

/// Each old name with today's.
std::vector<std::pair<StringRef, StringRef>> listRenamedOps();

} // namespace bufferlens
