// What a modelled op does with the elements of one operand, a buffer or a
// tensor. Of any other op, nothing is known but its declared effects.
#pragma once

#include "Buffers/Trace.h"

#include "mlir/IR/Operation.h"

namespace bufferlens {

struct Access {
  /// It touches no others.
  Elements elements;
  /// It touches each of them whenever it runs.
  bool isExact = false;
};

/// `shown` is what the operand shows of its buffer.
Access getAccess(OpOperand &operand, const Elements &shown);

/// Of a read or a write.
Access getAccess(const Event &event);

/// Whether the ops in `op`'s regions touch memory. They run between its own
/// reads and writes, in no known order.
bool accessesInBody(const Trace &trace, Operation *op);

/// Whether `later` surely writes every element that `earlier` may touch, before
/// its body can read one. Both must be in one iteration of any loop.
bool overwrites(const Trace &trace, const Event &later, const Event &earlier);

/// Whether the op touches every element of the operand whenever it runs.
bool touchesAll(OpOperand &operand);

/// Whether it also gives each a value that does not depend on what the operand
/// held. Another operand may still show the same memory.
bool overwritesAll(OpOperand &operand);

/// Whether the op could fail if the operand were aligned only for one element.
bool reliesOnAlignment(OpOperand &operand);

/// Whether a vector may run from one row into whatever memory follows it.
bool mayCrossRows(OpOperand &operand);

/// Whether the op does nothing but compute values and write them to buffers.
bool isPlainWrite(Operation *op);

/// The value that the op gives each element of its last operand, a buffer, if
/// that is all it does. Null otherwise.
Value matchFill(Operation *op);

/// The operands of an op that only copies one buffer into another.
struct CopyOperands {
  OpOperand *source;
  OpOperand *target;
};
std::optional<CopyOperands> matchCopy(Operation *op);

/// Whether it is such an op, a clone, or a copy to or from a device.
bool copiesBuffer(Operation *op);

} // namespace bufferlens
