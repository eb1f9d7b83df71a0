// Changes that may spare One-Shot a buffer. Only a new analysis can tell.
#pragma once

#include "Rewrite/Fix.h"
#include "Tensors/TensorPlan.h"

namespace bufferlens {

/// What every fix of tensor ops in this function must assume.
Assumption findMemorySharedWithTensors(func::FuncOp function);

/// True if the use is a destination, or a slice or reshape that becomes one.
bool leadsToWrite(OpOperand &use);
/// True also if the tensor goes where it is not followed, as into a call. A
/// return is no write, since One-Shot never copies for it.
bool mayLeadToWrite(OpOperand &use);

/// An op from `first` up to `last` that may be what makes `last` safe to run.
Assumption findGuard(Operation *first, Operation *last, bool mayTrap);

/// Moves the few pure ops that make `values` above `user`, if they follow it.
LogicalResult makeAvailable(Fix &fix, ValueRange values, Operation *user);

/// The value itself, or a new constant.
ValueRef insertScalar(Rewrite &rewrite, Place place, OpFoldResult scalar);
ValueRef insertEmpty(Rewrite &rewrite, Place place, RankedTensorType type,
                     ArrayRef<ValueRef> dynamicSizes = {});
ValueRef insertFill(Rewrite &rewrite, Place place, OpFoldResult element,
                    ValueRef destination);

/// Moves the conflict's reads, with what they need, above its write.
std::optional<Fix> moveReadsAboveWrite(const Subject &subject,
                                       const TensorConflict &conflict);

/// Where a loop's body writes into the loop's initial value, makes it write
/// into the carried value.
std::optional<Fix> writeCarriedInsteadOfInit(const Subject &subject,
                                             const TensorConflict &conflict);

/// Makes the chain of writes that ends at a yield start from the carried value.
std::optional<Fix> startFromCarried(const Subject &subject,
                                    const NewBufferYield &yield);

/// Copies the yielded value into the carried one.
std::optional<Fix> materializeInCarried(const Subject &subject,
                                        OpOperand &yielded,
                                        const NewBufferYield &yield);

} // namespace bufferlens
