// Steps that the fixes of a memory plan share.
#pragma once

#include "Rules/Waste/Survey.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace bufferlens {

/// Whether `provider`'s memory is laid out and aligned as `replaced` promises.
bool isAsAligned(memref::AllocOp provider, memref::AllocOp replaced);

/// Gathers the ops of `anchor`'s block, from `anchor` on, that `value` is
/// computed from, in their order. Fails if one of them cannot run earlier, or
/// they are too many. `allowed` may be among them, though it is not pure.
LogicalResult gatherProducers(Value value, Operation *anchor,
                              SetVector<Operation *> &producers,
                              Operation *allowed = nullptr);

/// Moves ops of one block, and keeps their order.
void moveInOrder(Rewrite &rewrite, ArrayRef<Operation *> ops, Place place);

/// The views of the buffer that stand before `op`. None if the buffer cannot
/// begin at `op`, because one of them is nested or it may be freed by then.
std::optional<SmallVector<Operation *>>
findViewsBefore(const LiveRanges &ranges, const LiveRange &range,
                Operation *op);

/// Whether `op` is a fill that names the buffer itself or a view of it. A fill
/// of a select or a block argument may write another buffer.
bool fillsOnly(Operation *op, const LiveRange &range);

/// Frees the buffer at `place` instead.
void moveFree(Rewrite &rewrite, const LiveRange &range, Place place);

/// Whether a chain of views shows all of its start, in the order of its memory.
bool showsAllInOrder(Value value);

/// Zero unless its bounds are constants.
uint64_t countSureIterations(Operation *loop);

/// The operand through which `op` reads `input`, if `op` computes each element
/// of `output` from only the same element of `input`, so that the two can be
/// one buffer. Each must be the start of a chain of views. Null otherwise.
OpOperand *findElementwiseInput(Operation *op, Value input, Value output);

} // namespace bufferlens
