// Steps that the fixes for buffers share.
#pragma once

#include "Buffers/Merge.h"
#include "Rewrite/Rewrite.h"

namespace bufferlens {

void insertDealloc(Rewrite &rewrite, Place place, Value buffer);

/// Makes a `memref.dealloc` free another value, of any type.
void redirectDealloc(Rewrite &rewrite, Operation *dealloc, Value buffer);

/// Erases ops, and each `scf.if` that would be left with nothing in it.
void eraseOps(Rewrite &rewrite, ArrayRef<Operation *> ops);

/// `value` or an operand that it was cast from, whichever can stand in for a
/// value of `type` with a cast that cannot fail. Null if none can.
Value findStandIn(Value value, Type type);

/// `value`, cast at `place` if it does not have the type.
ValueRef castTo(Rewrite &rewrite, Place place, Value value, Type type);

/// Tells a fix's neighbours that it changes, or reasons about, a buffer.
void claim(Fix &fix, const Trace &trace, BufferId buffer, bool changes);

/// A safe fix without a title, or none if the types do not allow it.
std::optional<Fix> buildMergeFix(const Trace &trace, const Merge &merge);

} // namespace bufferlens
