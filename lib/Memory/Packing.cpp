#include "Memory/Packing.h"

#include <map>

using namespace bufferlens;

namespace {
class FreeList {
public:
  uint64_t take(uint64_t height) {
    auto gap = llvm::find_if(
        gaps, [&](auto gap) { return gap.second - gap.first >= height; });
    auto [bottom, top] = *gap;
    gaps.erase(gap);
    if (bottom + height < top)
      gaps[bottom + height] = top;
    return bottom;
  }

  void giveBack(uint64_t bottom, uint64_t top) {
    if (auto above = gaps.extract(top))
      top = above.mapped();
    auto next = gaps.lower_bound(bottom);
    if (next != gaps.begin() && std::prev(next)->second == bottom)
      bottom = std::prev(next)->first;
    gaps[bottom] = top;
  }

private:
  /// The top of each, by its bottom. The last has no end.
  std::map<uint64_t, uint64_t> gaps = {{0, UINT64_MAX}};
};
} // namespace

std::vector<uint64_t> bufferlens::packTiles(ArrayRef<Tile> tiles) {
  FreeList free;
  std::multimap<size_t, std::pair<uint64_t, uint64_t>> placedByEnd;
  std::vector<uint64_t> bottoms;
  for (const Tile &tile : tiles) {
    assert(tile.height > 0 && "a gap of no height could not be told apart");
    while (!placedByEnd.empty() && placedByEnd.begin()->first < tile.begin) {
      auto [bottom, top] = placedByEnd.extract(placedByEnd.begin()).mapped();
      free.giveBack(bottom, top);
    }
    uint64_t bottom = bottoms.emplace_back(free.take(tile.height));
    placedByEnd.insert({tile.end, {bottom, bottom + tile.height}});
  }
  return bottoms;
}
