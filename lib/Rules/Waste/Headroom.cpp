#include "Rules/Waste/Headroom.h"

#include <map>

using namespace bufferlens;

/// More than any machine has, and little enough to add up without overflow.
static constexpr uint64_t kMaxBytes = uint64_t{1} << 44;

static int64_t clampBytes(std::optional<uint64_t> bytes) {
  return static_cast<int64_t>(std::min(bytes.value_or(kMaxBytes), kMaxBytes));
}

Headroom::Headroom(const Trace &trace, const LiveRanges &ranges,
                   const LiveBytes &live, uint64_t peak, bool everywhere) {
  std::map<unsigned, int64_t> rooms;
  for (const Event &event : trace.events) {
    if (event.action != Action::Allocate &&
        !(everywhere &&
          (event.action == Action::Write || event.action == Action::Free)))
      continue;
    MemoryAmount held = live.byOp.lookup(event.op).during;
    rooms[ranges.getIndex(event.op)] =
        held.dynamic || peak >= kMaxBytes
            ? 0
            : clampBytes(peak) - clampBytes(held.bytes);
  }
  for (Operation *call : trace.allocatingCalls)
    rooms[ranges.getIndex(call)] = 0;

  size_t leaves = llvm::PowerOf2Ceil(rooms.size() + 1);
  least.assign(2 * leaves, INT64_MAX);
  taken.resize(2 * leaves);
  for (auto [index, room] : rooms) {
    least[leaves + points.size()] = room;
    points.push_back(index);
  }
  for (size_t node = leaves - 1; node > 0; --node)
    least[node] = std::min(least[2 * node], least[2 * node + 1]);
}

Headroom::Stretch Headroom::toPoints(Stretch ops) const {
  auto find = [&](unsigned index) {
    return static_cast<unsigned>(llvm::lower_bound(points, index) -
                                 points.begin());
  };
  return {find(ops.first), find(ops.end)};
}

int64_t Headroom::findLeast(size_t node, Stretch covered,
                            Stretch wanted) const {
  if (std::max(covered.first, wanted.first) >=
      std::min(covered.end, wanted.end))
    return INT64_MAX;
  if (wanted.first <= covered.first && covered.end <= wanted.end)
    return least[node];
  unsigned middle = (covered.first + covered.end) / 2;
  return std::min(findLeast(2 * node, {covered.first, middle}, wanted),
                  findLeast(2 * node + 1, {middle, covered.end}, wanted)) -
         taken[node];
}

void Headroom::subtract(size_t node, Stretch covered, Stretch wanted,
                        int64_t bytes) {
  if (std::max(covered.first, wanted.first) >=
      std::min(covered.end, wanted.end))
    return;
  if (wanted.first <= covered.first && covered.end <= wanted.end) {
    least[node] -= bytes;
    taken[node] += bytes;
    return;
  }
  unsigned middle = (covered.first + covered.end) / 2;
  subtract(2 * node, {covered.first, middle}, wanted, bytes);
  subtract(2 * node + 1, {middle, covered.end}, wanted, bytes);
  least[node] = std::min(least[2 * node], least[2 * node + 1]) - taken[node];
}

bool Headroom::fits(ArrayRef<Stretch> stretches,
                    std::optional<uint64_t> bytes) const {
  Stretch all{0, static_cast<unsigned>(least.size() / 2)};
  return llvm::all_of(stretches, [&](Stretch ops) {
    return findLeast(1, all, toPoints(ops)) >= clampBytes(bytes);
  });
}

void Headroom::take(ArrayRef<Stretch> stretches,
                    std::optional<uint64_t> bytes) {
  assert(fits(stretches, bytes) && "the peak would rise");
  for (Stretch ops : stretches)
    subtract(1, {0, static_cast<unsigned>(least.size() / 2)}, toPoints(ops),
             clampBytes(bytes));
}
