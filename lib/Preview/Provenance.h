// Follows ops and block arguments through passes, back to their source.
#pragma once

#include "Preview/Input.h"

#include <deque>

namespace bufferlens {

/// An op or a block argument, for as long as passes leave it what it is.
struct Identity : Written {
  /// Stands for the function that holds it, whatever that is rewritten into;
  /// 0 outside functions.
  unsigned function = 0;
  /// `names` are its own in that function, not mere suggestions.
  bool ownsNames = false;
  /// The label of the op's block.
  std::string label;
};

/// Gives everything a location of its own, which passes hand on to what they
/// make of it. The location is a `NameLoc` with a name that nothing else has.
class Provenance {
public:
  explicit Provenance(const Input &input);

  /// Decides, after a pass, what is old and what is new. A new op has the line
  /// of the op that it was made from, but not its names.
  void follow(Operation *root);

  /// Valid from one `follow` until the IR changes.
  Identity &get(Operation *op) { return records[*findId(op->getLoc())]; }
  Identity &get(Value value) { return records[*findId(value.getLoc())]; }

  /// Valid at any time.
  SourceLine findLine(Location location) const;

private:
  /// An identity, with how it looked before the pass.
  struct Record : Identity {
    /// The location that it had in the input.
    LocationAttr location;
    /// Only compared, since it may have been freed.
    const void *address = nullptr;
    /// Empty for a block argument.
    std::optional<OperationName> kind;
    SmallVector<Type, 1> types;
    /// The arguments of each region's first block.
    SmallVector<unsigned, 0> entryArguments;
    size_t numInductionVars = 0;
  };
  class Follower;

  std::optional<unsigned> findId(Location location) const;
  unsigned create(LocationAttr location, const Written &written);
  unsigned getFunction(Operation *op, unsigned ownFunction);
  Location getMark(unsigned id) const;
  void mark(Operation *op, unsigned id);
  void mark(BlockArgument argument, unsigned id);
  void remember(Operation *root);

  std::deque<Record> records;
  /// The ops before the pass, in order, by a hash of what they are.
  std::unordered_map<size_t, std::deque<unsigned>> lookalikes;
};

} // namespace bufferlens
