// Whether some execution surely runs an op in a given iteration.
//
// Each loop around the op must have that iteration, and each branch and
// assertion must let it pass. A predicate that the iteration does not decide is
// accepted if the function's inputs can make it hold, unless it may be there to
// keep out just the iterations in question:
//
//   scf.for %i = %c0 to %c8 step %c1 {
//     scf.if %flag { ... }                   // reached with %i = 7
//     %inside = arith.cmpi slt, %i, %n
//     scf.if %inside { ... }                 // not known to be
#pragma once

#include "Buffers/Iteration.h"
#include "Buffers/Trace.h"

namespace bufferlens {

struct Reach {
  explicit operator bool() const { return isReached; }

  bool isReached = false;
  /// The innermost op that lets it be reached for only some inputs, if any.
  Operation *condition = nullptr;
};

class Reachability {
public:
  explicit Reachability(Trace &trace) : trace(trace) {}

  /// `counters` are those whose values matter to the caller.
  Reach find(Operation *op, Iteration &iteration, CounterSet counters);
  /// Whether it is, in the first or the last iteration of its loops.
  bool isReachedAtAll(Operation *op);

private:
  /// An op that ends the program unless a predicate has some value.
  struct Exit {
    Operation *op;
    /// Null if it is not known.
    Value predicate;
    bool goesOnIf;
  };

  ArrayRef<Exit> getExits();
  bool passesExits(Operation *op, Iteration &iteration, CounterSet counters,
                   Reach &reach);
  bool canEnter(Block *block, Block *from);

  Trace &trace;
  std::optional<SmallVector<Exit>> exits;
};

} // namespace bufferlens
