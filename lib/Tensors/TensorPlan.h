// What One-Shot Bufferize decides for a function, in terms of its source.
#pragma once

#include "Tensors/TensorConflict.h"

#include "llvm/ADT/MapVector.h"

namespace bufferlens {

/// An operand that gets a new buffer.
struct OutOfPlace {
  /// False where nothing needs the old contents.
  bool copies = false;
  /// Of the new buffer: a slice is copied, not what it was cut from.
  Type type;
  TensorConflict conflict;
};

/// A value that a loop passes on in another buffer than it arrived in.
struct NewBufferYield {
  enum class Cause : uint8_t {
    Allocation,
    Conflict,
    Swap,
    Outside,
    InnerLoop,
    Other
  };

  /// Null if the loop's region has no argument at this position.
  BlockArgument carried;
  Cause cause = Cause::Other;
  /// Where the yielded buffer starts.
  Value origin;
  /// The last use on the way back to `origin`; out of place for a conflict.
  OpOperand *firstUse = nullptr;
  /// That use replaces every element without reading any.
  bool overwrites = false;
  /// The terminator at which One-Shot adds a copy, if it allows the loop.
  Operation *copiedAt = nullptr;
};

struct TensorPlan {
  /// False if there is nothing below but, perhaps, a refusal.
  bool analyzed = false;
  SmallVector<Refusal> refusals;
  llvm::MapVector<OpOperand *, OutOfPlace> outOfPlace;
  llvm::MapVector<OpOperand *, NewBufferYield> yields;
  SmallVector<OpOperand *> inPlaceWrites;
  /// The sources that subset insertions copy, since they were computed in
  /// another buffer than their destination.
  SetVector<OpOperand *> subsetCopies;
  /// The `to_buffer` ops that copy, to give their result its layout.
  SmallVector<Operation *> layoutCopies;
  /// Results that are new buffers, whatever the analysis decides.
  SmallVector<Value> allocations;
  /// A rough count of the analysis's steps, which does not depend on the clock.
  uint64_t effort = 0;

  bool copies(OpOperand *operand) const;
  size_t countCopies() const;
};

TensorPlan planBufferization(func::FuncOp function,
                             const OneShotOptions &options);

/// The decisions alone, with no causes, once `change` has edited the copy.
TensorPlan planBufferization(func::FuncOp function,
                             const OneShotOptions &options,
                             function_ref<void(OneShotRun &)> change);

} // namespace bufferlens
