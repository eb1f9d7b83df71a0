// A rewrite as a rule offers it: what it is called, whether it is proved, and
// what it must not be combined with.
#pragma once

#include "Dialects/OpKnowledge.h"
#include "Rewrite/Rewrite.h"

namespace bufferlens {

/// A stretch of a function's run, in the times of its trace. Both ends count.
struct Period {
  unsigned first = 0;
  unsigned last = ~0U;
};

/// A buffer, by a value that stands for it, during some period.
struct Claim {
  Claim(Value buffer, Period period = {}) : buffer(buffer), period(period) {}

  Value buffer;
  Period period;
};

struct Fix {
  /// Makes the fix unsafe, unless there is nothing to assume.
  void assume(Assumption open) {
    if (!assumption)
      assumption = open;
  }
  /// Assumes what it must of the ops that it removes, moves or rewrites. Fails
  /// if one of them is unknown.
  LogicalResult assumeOpsAreKnown();
  /// It is proved to keep what the program does, whether a clone copies or
  /// aliases.
  bool isSafe() const { return keepsBehavior && !assumption; }

  /// What it does, in the user's names: "use '%a' and remove the dealloc".
  std::string title;
  /// False for one that is meant to change what the program does.
  bool keepsBehavior = false;
  Rewrite rewrite;
  /// The first thing that its proof leaves open.
  Assumption assumption;
  /// Fixes found in one analysis are applied together unless they conflict:
  /// they change the same op, one needs what the other removes, or their claims
  /// overlap. A fix claims each buffer whose lifetime or contents it `changes`,
  /// or merely `reasonsAbout`. Two fixes may reason about the same buffer.
  SmallVector<Claim, 2> changes;
  SmallVector<Claim, 2> reasonsAbout;
};

} // namespace bufferlens
