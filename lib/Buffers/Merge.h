// Whether a copy can be done without, by using its source in its place:
//
//   %a = memref.alloc()                %a = memref.alloc()
//   linalg.fill ... outs(%a)           linalg.fill ... outs(%a)
//   %b = bufferization.clone %a   =>
//   memref.dealloc %a
//   return %b                          return %a
//
// Why it is sound. Just after the copy, both buffers hold the same values. On
// each path through it:
//
// - Contents. No write to one is followed by a read of the other, so each read
//   sees what it saw before. If the copy is written, the source's elements are
//   distinct, so the write shows at no other index.
// - Lifetime. Of the frees and returns of the two, at most one stays, and it
//   comes after all uses of both. A dealloc that goes frees nothing else.
// - Placement. Ops that rely on the copy's strides, offset or alignment find
//   the same in the source, and no op looks at the address of either.
//
// All of this is read off the trace, so it holds only as far as the trace is
// whole. The fix takes on the `Assumption` of either buffer.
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

/// Whether ops that rely on the alignment of `replaced` can do with what
/// `standIn` names instead.
bool keepsAlignment(const Trace &trace, BufferId replaced,
                    const Event &standIn);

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
  /// By pairing, when the copy is last used.
  SmallVector<unsigned> lastUses;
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
