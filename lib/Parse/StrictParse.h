// Reads a text as `mlir-opt` does, with no recovery.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

#include "mlir/IR/MLIRContext.h"

namespace bufferlens {

struct StrictError {
  /// Counted from 0; absent if the error's location is not in the text.
  std::optional<size_t> line;
  std::string message;

  BUFFERLENS_FIELDS(StrictError, line, message)
};

/// The errors of MLIR's parser and verifier. Absent if the text names a dialect
/// that is not in `registry`, whose errors cannot be known.
std::optional<std::vector<StrictError>>
parseStrictly(const DialectRegistry &registry, StringRef text);

} // namespace bufferlens
