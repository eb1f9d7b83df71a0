// How much memory a function holds at each op, on the worst path to that op.
// Only its own allocations count: not arguments, globals, or what a callee
// frees before it returns.
//
//   %a = memref.alloc() : memref<64xi8>     // 64 B
//   scf.for ... {
//     %b = memref.alloc() : memref<8xi8>    // 72 B + dynamic, since %b piles
//     scf.if %c { memref.dealloc %b }       // up while %c is false
//   }
//
// The count replays a trace once, and keeps the paths on which each total is
// held, so its time is linear in the number of events.
#pragma once

#include "Buffers/Trace.h"
#include "Support/Fields.h"

namespace bufferlens {

/// An amount of memory, of which a part may be known only at run time.
struct MemoryAmount {
  /// A buffer that piles up in a loop counts once.
  uint64_t bytes = 0;
  /// How many buffers have a dynamic size, or pile up.
  uint64_t dynamic = 0;

  /// Such as "1.2 MiB", "1.2 MiB + dynamic" or "dynamic".
  std::string str() const;
  MemoryAmount operator+(MemoryAmount other) const;
  auto operator<=>(const MemoryAmount &) const = default;
  BUFFERLENS_FIELDS(MemoryAmount, bytes, dynamic)
};

struct Peak {
  /// It is dynamic if any moment is, since that one may be the true peak.
  MemoryAmount amount;
  /// The first op that runs with so many bytes; null if nothing is allocated.
  Operation *op = nullptr;
  /// The origins of the buffers that are held then, on one of the worst paths.
  /// One is repeated if several iterations of a loop hold a buffer of it.
  SmallVector<Value> buffers;
  /// False if there were too many paths to tell apart, which makes it an upper
  /// bound, or if the trace does not cover every path.
  bool isExact = true;
};

/// Of heap and stack together.
Peak findPeak(Trace &trace);
/// The peak of the stack alone.
Peak findLargestFrame(Trace &trace);

struct LiveBytes {
  struct AtOp {
    MemoryAmount during;
    MemoryAmount after;
  };
  /// For the ops that have events.
  DenseMap<Operation *, AtOp> byOp;
  Peak peak;
  /// The origins of buffers that an iteration of a loop may leave behind.
  DenseSet<Value> pilingUp;
};

LiveBytes countLiveBytes(Trace &trace);

/// The op at whose end a stack allocation is given back, once lowered. That is
/// never a loop, although its body is an automatic allocation scope.
Operation *getStackScope(Value allocation);

} // namespace bufferlens
