// How much more memory a function could hold at each op without a higher peak.
#pragma once

#include "Buffers/LiveBytes.h"
#include "Buffers/LiveRanges.h"

namespace bufferlens {

/// Where a size is dynamic, or a callee allocates, there is no room.
class Headroom {
public:
  /// The op indices from `first` up to, but not including, `end`.
  struct Stretch {
    unsigned first;
    unsigned end;
  };

  /// Only an allocation can raise the peak, so room is counted only there. It
  /// is counted `everywhere` for a fix that would allocate at a new place.
  Headroom(const Trace &trace, const LiveRanges &ranges, const LiveBytes &live,
           uint64_t peak, bool everywhere);

  /// Whether so many more bytes fit in each stretch; none stands for a dynamic
  /// size.
  bool fits(ArrayRef<Stretch> stretches, std::optional<uint64_t> bytes) const;
  void take(ArrayRef<Stretch> stretches, std::optional<uint64_t> bytes);

private:
  int64_t findLeast(size_t node, Stretch covered, Stretch wanted) const;
  void subtract(size_t node, Stretch covered, Stretch wanted, int64_t bytes);
  Stretch toPoints(Stretch ops) const;

  /// The indices of the ops at which room is counted.
  std::vector<unsigned> points;
  /// A segment tree over them: the least room below each node, and what is
  /// taken from all below it.
  std::vector<int64_t> least;
  std::vector<int64_t> taken;
};

} // namespace bufferlens
