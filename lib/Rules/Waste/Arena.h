// Puts a function's static buffers into one allocation:
//
//   %a = memref.alloc() : memref<16xf32>        %arena = memref.alloc() :
//   memref<128xi8> %b = memref.alloc() : memref<8xf64>         %a = memref.view
//   %arena[%c0][]
//   ...                                    =>   %b = memref.view %arena[%c64][]
//   memref.dealloc %a                           ...
//   memref.dealloc %b                           memref.dealloc %arena
//
// Each buffer is made, used and freed in one run of one block, on one thread,
// and nothing looks at its address. So two of them are in use at the same time
// only if their uses overlap in the text, and then they get different bytes.
// Each offset keeps the alignment that the buffer had. The largest are placed
// first, each at the lowest offset that is free.
#pragma once

#include "Buffers/BufferModel.h"
#include "Rewrite/Rewrite.h"

namespace bufferlens {

/// One arena for each memory space and block of a function's body in which at
/// least two buffers can go.
Rewrite packIntoArenas(const BufferModel &model);

} // namespace bufferlens
