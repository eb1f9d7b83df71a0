// The parts of `redundant-cast` that look at a buffer's views and their users.
// Compilers emit these and the canonicalizer removes them, so they are hints.
#pragma once

#include "Rules/Rule.h"

namespace bufferlens {

/// Another pass may look for the attribute, so the op has to stay.
inline bool isTagged(Operation *op) {
  return !op->getDiscardableAttrDictionary().empty();
}

/// Ops that trust the type of `view` may not see what ops that read its strides
/// see. This is what a fix assumes if it turns the one kind into the other.
Assumption findDoubtfulLayout(Value view);

/// Each passes over the ops in `handled`, and adds those that its fixes change.
void checkRedundantViews(RuleContext &context, DenseSet<Operation *> &handled);
void checkAbsorbedCasts(RuleContext &context, DenseSet<Operation *> &handled);

} // namespace bufferlens
