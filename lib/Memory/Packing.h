// Stacks rectangles in a picture so that none covers another.
#pragma once

#include "Support/LLVM.h"

#include <vector>

namespace bufferlens {

/// It takes the columns from `begin` to `end`, both included.
struct Tile {
  size_t begin = 0;
  size_t end = 0;
  uint64_t height = 0;
};

/// The bottom of each tile, as a first-fit allocator would choose it. The tiles
/// are sorted by `begin`, and none has a height of 0.
std::vector<uint64_t> packTiles(ArrayRef<Tile> tiles);

} // namespace bufferlens
