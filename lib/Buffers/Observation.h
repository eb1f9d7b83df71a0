// Whether what an op reads can change what the program does.
//
// Correct programs read undefined memory too: a benchmark multiplies matrices
// that nobody looks at, a reduction selects zero in its first iteration, and a
// padded tile is computed whole and then cut to size. So a read is a fault only
// if its value can be followed to a result, a branch, a call, or memory that
// others see.
#pragma once

#include "Buffers/Trace.h"

namespace bufferlens {

/// The ops that are known to read what `operand` holds, and to compute with it.
/// Calls and copies are not among them.
bool computesWithContents(OpOperand &operand);

/// If only a part of what is read is undefined, anything that takes a part of
/// the outcome may be what drops it.
bool isObserved(const Trace &trace, OpOperand &read, bool isPartial);

} // namespace bufferlens
