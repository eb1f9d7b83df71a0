// The type that a `memref.reinterpret_cast` should have, and how to give it.
#pragma once

#include "Rewrite/Rewrite.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace bufferlens {

/// True if nothing but its result type could fail the verifier, so that its
/// accessors can be called.
bool hasSoundOperands(memref::ReinterpretCastOp op);

/// The most static type for the op's source, sizes and strides at `offset`.
MemRefType inferResultType(memref::ReinterpretCastOp op, int64_t offset);

/// Replaces the op by one with this static offset, and with the type that
/// follows. `dynamicOffset` holds the offset's value if that is dynamic.
/// Returns the uses that cannot take the new type, which the caller must fix.
SmallVector<OpOperand *> retype(Rewrite &rewrite, memref::ReinterpretCastOp op,
                                int64_t offset,
                                ArrayRef<ValueRef> dynamicOffset);

} // namespace bufferlens
