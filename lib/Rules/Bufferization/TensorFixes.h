// Changes that may spare One-Shot a buffer. Only a new analysis can tell.
#pragma once

#include "Rewrite/Fix.h"
#include "Tensors/TensorPlan.h"

namespace bufferlens {

/// What every fix of tensor ops in this function must assume.
Assumption findMemorySharedWithTensors(func::FuncOp function);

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
