// Turns a rewrite of a unit's IR into edits of its text.
#pragma once

#include "Parse/ParsedUnit.h"
#include "Rewrite/Rewrite.h"

namespace bufferlens {

/// A copy of a unit's IR, after a rewrite.
struct RewrittenCopy {
  RewrittenCopy(const ParsedUnit &unit, const Rewrite &rewrite);

  IRMapping mapping;
  OwningOpRef<Operation *> root;
  /// By step; null where it created none.
  SmallVector<Operation *> created;
};

/// The edits are not validated. With `avoidsCapture`, a value that gets new
/// uses or a new place is renamed if another has its name.
FailureOr<TextEdits> deriveEdits(const ParsedUnit &unit, const Rewrite &rewrite,
                                 const RewrittenCopy &copy, bool avoidsCapture);

} // namespace bufferlens
