// What the rules for the stack share.
#pragma once

#include "Rules/FaultReports.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace bufferlens {

/// Visits the allocas that some execution runs, with the event of the first
/// run.
void forEachAlloca(Trace &trace,
                   function_ref<void(memref::AllocaOp, const Event &)> visit);

/// Its size, if its type or constants say it.
std::optional<uint64_t> getAllocaBytes(memref::AllocaOp alloca);

/// Whether all that is done with the buffer is known, and is done in its block.
bool staysInItsBlock(const Buffer &buffer);

/// Offers to allocate it on the heap, and to free it where its block ends.
void offerHeap(RuleContext &context, Report &report, const Buffer &buffer);

} // namespace bufferlens
