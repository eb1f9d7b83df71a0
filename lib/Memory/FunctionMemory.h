// A function's buffers, laid along its ops. Free of IR, so it can be sent.
#pragma once

#include "Buffers/LiveBytes.h"
#include "Support/Text.h"

namespace bufferlens {

/// An op that does something to a buffer, or an end of a loop.
struct Moment {
  size_t offset = 0;
  /// What the function itself has allocated and holds while the op runs.
  MemoryAmount live;

  BUFFERLENS_FIELDS(Moment, offset, live)
};

struct BufferEvent {
  enum class Kind : uint8_t { View, Use, CopyFrom, CopyTo, Free, Fault };

  Kind kind = Kind::Use;
  size_t moment = 0;
  /// The op's name, or a fault's message.
  std::string text;

  BUFFERLENS_FIELDS(BufferEvent, kind, moment, text)
};

struct BufferLife {
  enum class Storage : uint8_t { Heap, Stack, Argument, Global, Unknown };
  enum class Fate : uint8_t {
    Freed,
    Returned,
    /// Stored or handed to an op that may keep it.
    Escapes,
    Leaked,
    /// Left for a deallocation pass.
    NotFreed,
    /// Not this function's to free.
    Kept
  };

  bool isAllocatedHere() const { return storage <= Storage::Stack; }
  bool isFaulty() const;
  bool isIdleAt(size_t moment) const { return idleFrom && *idleFrom <= moment; }
  /// Its size, or such as "2 × 16 B" if several of it are live at the peak.
  std::string getSizeHeld() const;

  std::string name;
  std::string type;
  /// Such as "16 B" or "? × 16 B".
  std::string size;
  std::optional<uint64_t> bytes;
  Storage storage = Storage::Heap;
  Fate fate = Fate::Kept;
  size_t offset = 0;
  /// Moments. It is live at both ends.
  size_t begin = 0;
  size_t end = 0;
  std::optional<size_t> lastUse;
  /// From this moment on it is held, though nothing needs it.
  std::optional<size_t> idleFrom;
  /// If its fate is `Freed`. In a loop this may come before `begin`.
  std::optional<size_t> freedAt;
  /// No op in the source frees it, but the deallocation pipeline would.
  bool isFreedByPass = false;
  /// It goes from one iteration of a loop to the next.
  bool isCarried = false;
  /// Each iteration of a loop may leave one behind.
  bool pilesUp = false;
  /// More than one if several iterations of a loop each hold one.
  unsigned numAtPeak = 0;
  std::vector<BufferEvent> events;

  BUFFERLENS_FIELDS(BufferLife, name, type, size, bytes, storage, fate, offset,
                    begin, end, lastUse, idleFrom, freedAt, isFreedByPass,
                    isCarried, pilesUp, numAtPeak, events)
};

using BufferList = SmallVector<const BufferLife *>;

/// Each counts as often as it is live at the peak, and at least once.
MemoryAmount addUp(ArrayRef<const BufferLife *> buffers);

/// How the figures of a function stand to those of its worst run.
enum class Accuracy : uint8_t {
  Exact,
  /// The peak may be lower.
  AtMost,
  /// Some of its memory is not seen, so the figures are only of the rest.
  Unknown
};

/// What a function would need once the fix of `excess-memory` is applied.
struct FixedFigures {
  size_t allocations = 0;
  size_t copies = 0;
  MemoryAmount peak;

  BUFFERLENS_FIELDS(FixedFigures, allocations, copies, peak)
};

StringRef getName(Accuracy accuracy);
StringRef getName(BufferEvent::Kind kind);
StringRef getName(BufferLife::Storage storage);
StringRef getName(BufferLife::Fate fate);

struct FunctionMemory {
  /// Such as "3 allocations · 2 copies · peak 1.2 MiB", or "peak unknown".
  std::string summarize() const;
  /// The same for `afterFixes`, which must be set.
  std::string summarizeFixes() const;
  /// Such as "1 MiB of it is past its last use"; empty if none is.
  std::string describeIdleAtPeak() const;
  bool isEmpty() const { return buffers.empty() && notes.empty(); }
  /// It is dynamic if any moment is, since that one may be the true peak.
  MemoryAmount getPeak() const;
  bool hasPeak() const { return getPeak() != MemoryAmount(); }
  /// Largest first, and those of a dynamic size last.
  BufferList listBySize(function_ref<bool(const BufferLife &)> isWanted) const;
  BufferList listAtPeak() const;
  /// Lowers the accuracy to `atBest`.
  void addNote(Accuracy atBest, std::string note);
  void forEachOffset(function_ref<void(size_t &)> visit);

  /// With its `@`.
  std::string function;
  /// Where the function's name, and all of its text, are.
  size_t offset = 0;
  size_t endOffset = 0;
  /// It shows what One-Shot Bufferize and the deallocation pipeline would make.
  bool isBufferized = false;
  bool hasTensors = false;
  Accuracy accuracy = Accuracy::Exact;
  /// What is missing from the figures, and what they rest on.
  std::vector<std::string> notes;
  /// In source order. The first is the function's entry.
  std::vector<Moment> moments;
  /// The first and the last moment of each loop.
  std::vector<std::pair<size_t, size_t>> loops;
  /// What the function allocates, in source order, and then what it borrows.
  std::vector<BufferLife> buffers;
  size_t allocations = 0;
  size_t copies = 0;
  /// The first moment with the most static bytes.
  size_t peak = 0;
  /// Set if there is such a fix, and it is safe.
  std::optional<FixedFigures> afterFixes;

  BUFFERLENS_FIELDS(FunctionMemory, function, offset, endOffset, isBufferized,
                    hasTensors, accuracy, notes, moments, loops, buffers,
                    allocations, copies, peak, afterFixes)
};

/// What a hover says of a value with a shape.
struct ValueMemory {
  std::string name;
  std::string size;
  /// With only the buffers that the value may stand for.
  FunctionMemory memory;

  BUFFERLENS_FIELDS(ValueMemory, name, size, memory)
};

/// Such as "1 copy" or "2 copies".
std::string formatCount(size_t count, StringRef one, StringRef many);

} // namespace bufferlens
