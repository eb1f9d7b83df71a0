#include "Memory/FunctionMemory.h"

using namespace bufferlens;

StringRef bufferlens::getName(BufferEvent::Kind kind) {
  static constexpr std::array kNames = {"view",    "use",  "copy-from",
                                        "copy-to", "free", "fault"};
  return kNames[llvm::to_underlying(kind)];
}

StringRef bufferlens::getName(BufferLife::Storage storage) {
  static constexpr std::array kNames = {"heap", "stack", "argument", "global",
                                        "unknown"};
  return kNames[llvm::to_underlying(storage)];
}

StringRef bufferlens::getName(BufferLife::Fate fate) {
  static constexpr std::array kNames = {"freed",  "returned",  "escapes",
                                        "leaked", "not freed", "kept"};
  return kNames[llvm::to_underlying(fate)];
}

std::string bufferlens::formatCount(size_t count, StringRef one,
                                    StringRef many) {
  return (Twine(count) + " " + (count == 1 ? one : many)).str();
}

MemoryAmount FunctionMemory::getPeak() const {
  MemoryAmount most = moments[peak].live;
  for (const Moment &moment : moments)
    most.dynamic = std::max(most.dynamic, moment.live.dynamic);
  return most;
}

std::string FunctionMemory::summarize() const {
  return formatCount(allocations, "allocation", "allocations") + " · " +
         formatCount(copies, "copy", "copies") + " · peak " + getPeak().str();
}

void FunctionMemory::forEachOffset(function_ref<void(size_t &)> visit) {
  visit(offset);
  visit(endOffset);
  for (Moment &moment : moments)
    visit(moment.offset);
  for (BufferLife &buffer : buffers)
    visit(buffer.offset);
}
