// Reads of elements that no write can have reached, in buffers and in tensors.
//
// A write counts if it may come before the read on any path, so a buffer that
// is filled in one arm of a branch is initialized after it. A write later in a
// loop does not count if the read surely runs first:
//
//   %sum = memref.alloc() : memref<f32>
//   scf.for ... {
//     %old = memref.load %sum[]       // undefined in the first iteration
//     memref.store %new, %sum[]
//   }
#pragma once

#include "Buffers/Reachability.h"
#include "Buffers/Summary.h"

namespace bufferlens {

struct UninitializedRead {
  OpOperand *read;
  /// The new buffer, or the empty tensor.
  Value origin;
  /// Some of the elements that it reads may have been written.
  bool isPartial = false;
  /// Those that write other elements.
  SmallVector<Operation *, 0> writes;
  /// For a tensor, the use of `origin` that leads to the read.
  OpOperand *firstUse = nullptr;
};

/// At most one for each op and origin. Also marks their buffers as faulty.
std::vector<UninitializedRead> findUninitializedReads(Trace &trace,
                                                      GetSummary getSummary);

/// The part of that for one tensor, as if it were undefined.
void findUninitializedReads(const Trace &trace, Reachability &reachability,
                            GetSummary getSummary, Value tensor,
                            std::vector<UninitializedRead> &found);

/// Whether it is the result of `tensor.empty` or the like.
bool isUndefinedTensor(Value value);

/// Whether this use of an undefined tensor leads to an op that reads it.
bool mayBeReadUndefined(OpOperand &use);

/// Adds which arguments must be initialized, and which results are not.
void summarizeInitialization(Trace &trace, GetSummary getSummary,
                             Summary &summary);

/// Whether the operand is an argument that the callee reads before it writes.
bool isNeededByCallee(OpOperand &operand, GetSummary getSummary);

} // namespace bufferlens
