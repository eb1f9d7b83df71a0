// Ops whose result shows the same buffer as an operand.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/Value.h"
#include "llvm/ADT/SmallBitVector.h"

namespace bufferlens {

/// The memref that `value` is a view or cast of, or null.
Value getViewSource(Value value);

/// The value at the start of a chain of views, or of those that `passes`.
Value stripViews(Value value, function_ref<bool(Operation *)> passes = nullptr);

/// Whether a view could show other elements, or fail, if its source had other
/// strides or another offset within what its type allows.
bool dependsOnLayout(Value view);

/// Whether two values are the same, or are made the same way from the same.
bool isSameView(Value a, Value b);

bool hasIdentityLayout(Type type);

/// The dimensions of size 1 that a `memref.subview` leaves out. Unlike the op's
/// own method, this works for any layout; it may choose other ones of equal
/// size.
llvm::SmallBitVector findDroppedDimensions(Operation *subview);

/// Whether a `memref.cast` between the types exists and always succeeds.
bool isSafeCast(Type from, Type to);

} // namespace bufferlens
