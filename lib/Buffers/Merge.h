// Whether a copy can be done without, by using its source in its place.
#pragma once

#include "Buffers/Trace.h"

#include "llvm/ADT/SetVector.h"

namespace bufferlens {

/// One run of a copy, from one of the buffers that its operand may stand for.
struct Pairing {
  /// The read of the source, which has the time and the paths.
  const Event *read;
  BufferId source;
  BufferId copy;
};

/// Of a `bufferization.clone` or a `memref.copy`.
SmallVector<Pairing> getPairings(const Trace &trace, Operation *copy);

/// A dealloc of one buffer that does nothing else.
bool isPlainFree(Operation *op);

struct Merge {
  /// The ops that go: one, or clones that share a dealloc.
  SmallVector<Operation *> copies;
  SmallVector<Pairing> pairings;
  /// The deallocs that go with them.
  SetVector<Operation *> dropped;
  /// Deallocs of the copy that stay, and must now name the source's base.
  SetVector<Operation *> redirected;
  /// Terminators before which the source must now be freed, on the paths that
  /// do not pass through the copy.
  SmallVector<Operation *> newFrees;
  /// The source's contents or its end are no longer what they were.
  bool changesSource = false;
};

class MergePlanner {
public:
  explicit MergePlanner(const Trace &trace) : trace(trace) {}

  /// For a clone, or a copy that is the first use of a new buffer.
  std::optional<Merge> plan(Operation *copy);

  /// The events of all buffers that are one with `buffer` if clones are
  /// lowered to aliases, shared buffers being one too.
  const Timeline &getFamily(BufferId buffer);

private:
  const Trace &trace;
  std::vector<unsigned> familyOf;
  std::vector<Timeline> families;
  /// Clones whose group was tried in vain.
  DenseSet<Operation *> triedInGroup;

  friend class MergeAttempt;
};

} // namespace bufferlens
