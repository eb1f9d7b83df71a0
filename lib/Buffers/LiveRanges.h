// Where in a function's text each heap buffer is made, used and freed. The
// trace says what happens on which paths; this says where an op may be put.
//
//   %a = memref.alloc()              // allocation
//   %v = memref.subview %a           // a view, which is no use
//   scf.for ... { memref.store %v }  // firstUse: the loop, as an op of the
//   block memref.load %a                   // lastUse
//   ...
//   scf.if %true { memref.dealloc %a }   // free
#pragma once

#include "Buffers/Trace.h"

namespace bufferlens {

/// All the buffers that one op makes, if the trace holds all their uses.
struct LiveRange {
  Operation *getAllocation() const { return origin.getDefiningOp(); }
  Block *getBlock() const { return getAllocation()->getBlock(); }

  Value origin;
  SmallVector<BufferId, 1> buffers;
  /// The ops that name it or an alias, other than views and deallocs. Each list
  /// is in the order of the text.
  SmallVector<Operation *> uses;
  SmallVector<Operation *, 2> views;
  SmallVector<Operation *, 1> frees;

  /// The ops of the allocation's block that hold its first and last use. The
  /// last is null if it is passed out of the block.
  Operation *firstUse = nullptr;
  Operation *lastUse = nullptr;
  /// The `memref.dealloc` that frees it whenever the block runs, if that is its
  /// only free. It stands in the block, or in an `scf.if` of the block.
  Operation *free = nullptr;
  /// Some alias is not a view of the origin, but a select or a block argument.
  bool isMerged = false;
  /// A clone may be an alias, so nothing new may be written to it.
  bool isCloned = false;
};

class LiveRanges {
public:
  explicit LiveRanges(const Trace &trace);

  /// In the order of the text.
  ArrayRef<LiveRange> getAll() const { return ranges; }
  /// Null for a value that is not the origin of one.
  const LiveRange *find(Value origin) const;

  /// Ops are numbered in the order of the text, each before those that it
  /// holds.
  unsigned getIndex(Operation *op) const { return indices.at(op).first; }
  /// The index of the last op that it holds, or its own.
  unsigned getEndIndex(Operation *op) const { return indices.at(op).second; }
  /// The op of `op`'s block that holds the last use before `op`, or null.
  Operation *findUseBefore(const LiveRange &range, Operation *op) const;

  /// How many ops that allocate, or that free, stand strictly between two
  /// indices. A call of a function that allocates counts as both. A clone may
  /// be an alias, and does not count.
  size_t countAllocations(unsigned after, unsigned before) const;
  size_t countFrees(unsigned after, unsigned before) const;

private:
  unsigned number(Operation *op, unsigned next);
  void collectUsers(const Trace &trace, LiveRange &range) const;
  void findEnds(const Trace &trace, LiveRange &range) const;

  DenseMap<Operation *, std::pair<unsigned, unsigned>> indices;
  std::vector<LiveRange> ranges;
  DenseMap<Value, unsigned> byOrigin;
  std::vector<unsigned> allocations;
  std::vector<unsigned> frees;
};

/// Whether `op` only gives `source` another name.
bool isPureView(Operation *op, Value source);

} // namespace bufferlens
