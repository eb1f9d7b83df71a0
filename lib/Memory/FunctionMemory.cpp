#include "Memory/FunctionMemory.h"

#include "Support/Bytes.h"

#include "llvm/Support/MathExtras.h"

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

StringRef bufferlens::getName(Accuracy accuracy) {
  static constexpr std::array kNames = {"exact", "at most", "unknown"};
  return kNames[llvm::to_underlying(accuracy)];
}

bool BufferLife::isFaulty() const {
  return fate == Fate::Leaked ||
         llvm::any_of(events, [](const BufferEvent &event) {
           return event.kind == BufferEvent::Kind::Fault;
         });
}

std::string BufferLife::getSizeHeld() const {
  return numAtPeak > 1 ? std::to_string(numAtPeak) + " × " + size : size;
}

MemoryAmount bufferlens::addUp(ArrayRef<const BufferLife *> buffers) {
  MemoryAmount sum;
  for (const BufferLife *buffer : buffers)
    sum = sum + MemoryAmount{llvm::SaturatingMultiply<uint64_t>(
                                 buffer->bytes.value_or(0),
                                 std::max(buffer->numAtPeak, 1U)),
                             !buffer->bytes || buffer->pilesUp};
  return sum;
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

BufferList FunctionMemory::listBySize(
    function_ref<bool(const BufferLife &)> isWanted) const {
  BufferList list(
      llvm::make_pointer_range(llvm::make_filter_range(buffers, isWanted)));
  llvm::stable_sort(list, [](const BufferLife *a, const BufferLife *b) {
    return addUp(a) > addUp(b);
  });
  return list;
}

BufferList FunctionMemory::listAtPeak() const {
  return listBySize(
      [](const BufferLife &buffer) { return buffer.numAtPeak > 0; });
}

void FunctionMemory::addNote(Accuracy atBest, std::string note) {
  accuracy = std::max(accuracy, atBest);
  notes.push_back(std::move(note));
}

static std::string listFigures(const FixedFigures &figures, Accuracy accuracy) {
  std::string counts =
      formatCount(figures.allocations, "allocation", "allocations") + " · " +
      formatCount(figures.copies, "copy", "copies");
  std::string peak = figures.peak.str();
  if (accuracy != Accuracy::Unknown)
    return counts + " · peak " +
           (accuracy == Accuracy::AtMost ? "at most " : "") + peak;
  if (!figures.allocations)
    return "peak unknown";
  return "at least " + counts + " · peak unknown, " + peak + " seen";
}

std::string FunctionMemory::summarize() const {
  return listFigures({allocations, copies, getPeak()}, accuracy);
}

std::string FunctionMemory::summarizeFixes() const {
  return "after the fix of excess-memory: " +
         listFigures(afterFixes.value(), accuracy);
}

std::string FunctionMemory::describeIdleAtPeak() const {
  BufferList idle = listBySize([&](const BufferLife &buffer) {
    return buffer.numAtPeak == 1 && buffer.isIdleAt(peak);
  });
  uint64_t bytes = addUp(idle).bytes;
  return bytes ? formatBytes(bytes) + " of it is past its last use" : "";
}

void FunctionMemory::forEachOffset(function_ref<void(size_t &)> visit) {
  visit(offset);
  visit(endOffset);
  for (Moment &moment : moments)
    visit(moment.offset);
  for (BufferLife &buffer : buffers)
    visit(buffer.offset);
}
