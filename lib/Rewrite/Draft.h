// A copy of a function that takes one rewrite after another, and then gives the
// one rewrite that does them all to the original. Each can so build on a fresh
// analysis of the last, while the text is edited and validated only once.
#pragma once

#include "Rewrite/Rewrite.h"

#include "mlir/IR/OwningOpRef.h"

#include <memory>

namespace bufferlens {

class Draft {
public:
  /// `function` must be isolated from above.
  explicit Draft(Operation *function);

  /// It has no parent.
  Operation *getCopy() const { return copy->get(); }
  /// The op that an op of the copy stands for; null for a new one.
  Operation *getOriginal(Operation *op) const { return originals.lookup(op); }

  Value getOriginal(Value value) const;

  /// The steps name ops of the copy, and must not be `replace` or `reprint`.
  /// Pure ops that lose their last use, and branches that lose their last op,
  /// go as well. After a failure, the draft is of no more use.
  LogicalResult apply(const Rewrite &rewrite);
  Rewrite getRewrite() const;

private:
  class Comparison;

  void forget(Operation *op);
  void mergeNewConstants(ArrayRef<Operation *> created,
                         SetVector<Operation *> &suspects);
  void eraseLeftovers(SetVector<Operation *> suspects);

  Operation *function;
  /// Shared with the rewrite, which clones its new ops from there.
  std::shared_ptr<OwningOpRef<Operation *>> copy;
  DenseMap<Operation *, Operation *> originals;
  DenseMap<Value, Value> originalArguments;
  DenseSet<Operation *> moved;
  DenseMap<Operation *, std::string> newNames;
};

} // namespace bufferlens
