// Checks what MLIR's deallocation pipeline takes for granted.
//
// The pipeline sees one function at a time. It frees each buffer that the
// function allocates or gets from a call, unless the function returns it. That
// is wrong for both buffers here:
//
//   %table = call @get_global() : () -> memref<4xf32>     // not ours to free
//   %new = memref.alloc() : memref<4xf32>
//   memref.store %new, %out[] : memref<memref<4xf32>>     // still in use
//
// The buffer model sees into callees, and so can tell.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

#include <optional>
#include <string>

namespace bufferlens {

struct OwnershipDoubt {
  /// It makes the buffer, or else is the function.
  Operation *op = nullptr;
  std::string reason;
};

/// The first buffer in `functions` that the pipeline might free wrongly.
std::optional<OwnershipDoubt>
findOwnershipDoubt(ModuleOp module, ArrayRef<Operation *> functions);

} // namespace bufferlens
