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
  std::vector<BufferEvent> events;

  BUFFERLENS_FIELDS(BufferLife, name, type, size, bytes, storage, fate, offset,
                    begin, end, lastUse, idleFrom, events)
};

StringRef getName(BufferEvent::Kind kind);
StringRef getName(BufferLife::Storage storage);
StringRef getName(BufferLife::Fate fate);

struct FunctionMemory {
  /// Such as "3 allocations · 2 copies · peak 1.2 MiB".
  std::string summarize() const;
  bool isEmpty() const { return buffers.empty() && caveat.empty(); }
  /// It is dynamic if any moment is, since that one may be the true peak.
  MemoryAmount getPeak() const;
  void forEachOffset(function_ref<void(size_t &)> visit);

  /// With its `@`.
  std::string function;
  /// Where the function's name, and all of its text, are.
  size_t offset = 0;
  size_t endOffset = 0;
  /// It shows what One-Shot Bufferize and the deallocation pipeline would make.
  bool isBufferized = false;
  /// Why a part of the function's memory is missing, if one is.
  std::string caveat;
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

  BUFFERLENS_FIELDS(FunctionMemory, function, offset, endOffset, isBufferized,
                    caveat, moments, loops, buffers, allocations, copies, peak)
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
