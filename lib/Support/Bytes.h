// The sizes of buffers and tensors, and how they are written.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/Types.h"

#include <optional>
#include <string>

namespace bufferlens {

/// The bytes that a dense buffer of this shaped type takes under MLIR's default
/// data layout, padding included: `memref<16xvector<3xf32>>` takes 256. None if
/// the shape is dynamic, or the size of an element is not known.
std::optional<uint64_t> getStaticBytes(Type type);

/// Such as "16 B" or "1.2 MiB".
std::string formatBytes(uint64_t bytes);

/// The static size, or else such as "? × 16 B" or "unknown size".
std::string formatSize(Type type);

} // namespace bufferlens
