// Steps that the fixes for buffers share.
#pragma once

#include "Buffers/Merge.h"
#include "Rewrite/Fix.h"

namespace bufferlens {

void insertDealloc(Rewrite &rewrite, Place place, ValueRef buffer);

/// Makes a `memref.dealloc` free another value, of any type.
void redirectDealloc(Rewrite &rewrite, Operation *dealloc, Value buffer);

/// Erases ops, and each `scf.if` that would be left with nothing in it.
void eraseOps(Rewrite &rewrite, ArrayRef<Operation *> ops);

/// `value` or an operand that it was cast from, whichever can stand in for a
/// value of `type` with a cast that cannot fail. Null if none can.
Value findStandIn(Value value, Type type);

/// `value`, cast at `place` if it does not have the type.
ValueRef castTo(Rewrite &rewrite, Place place, Value value, Type type);

enum class Need : uint8_t { ReasonsAbout, Changes };

/// Tells a fix's neighbours what it needs of a buffer, and makes the fix take
/// on all that the trace assumes of that buffer.
void claim(Fix &fix, const Trace &trace, BufferId buffer, Need need,
           Period period = {});

/// For a fix that moves accesses of `buffer` to or from the time of `event`. In
/// a parallel loop, another iteration could write it at any moment.
void assumeNoOtherThread(Fix &fix, const Trace &trace, BufferId buffer,
                         const Event &event);

/// Whether an affine op uses a size of `buffer`, which is a valid symbol only
/// for some kinds of value.
bool givesAffineSymbol(Value buffer);

/// A fix without a title, or none if types or affine bounds do not allow it.
std::optional<Fix> buildMergeFix(const Trace &trace, const Merge &merge);

} // namespace bufferlens
