// Lets commands read bytecode as they read text.
#pragma once

#include "Process/WorkerPool.h"

namespace bufferlens {

/// Text stays as it is; bytecode becomes what `mlir-opt` prints for it. On
/// failure it has printed why.
std::optional<std::string> decodeInput(std::string contents, StringRef path,
                                       WorkerPool &pool);

} // namespace bufferlens
