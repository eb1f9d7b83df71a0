// The memory of a function with tensors, as upstream's passes would leave it.
#pragma once

#include "Memory/FunctionMemory.h"
#include "Parse/SourceMap.h"
#include "Tensors/OneShot.h"

#include "llvm/Support/Error.h"

namespace bufferlens {

/// Lowers `tosa` and elementwise ops on tensors, bufferizes, and with
/// `addsFrees` deallocates, all on a copy. An error says why it could not.
llvm::Expected<FunctionMemory> chartBufferized(func::FuncOp function,
                                               const SourceMap &map,
                                               const CheckOptions &options,
                                               bool addsFrees);

} // namespace bufferlens
