#include "Memory/Render.h"

#include "Support/Markdown.h"
#include "Syntax/Lexer.h"
#include "Syntax/Log.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;
using Fate = BufferLife::Fate;
using Json = nlohmann::ordered_json;

static constexpr size_t kMaxBuffersInHover = 4;
static constexpr size_t kMaxBuffersInHint = 3;

size_t bufferlens::getLine(const Document &document, size_t offset) {
  return document.getLines().getLine(offset) + 1;
}

size_t bufferlens::getLine(const Document &document,
                           const FunctionMemory &memory, size_t moment) {
  return getLine(document, memory.moments[moment].offset);
}

std::string bufferlens::describeLife(const BufferLife &buffer,
                                     const FunctionMemory &memory,
                                     const Document &document) {
  auto onLine = [&](size_t moment) {
    return " on line " + std::to_string(getLine(document, memory, moment));
  };
  std::string text =
      buffer.lastUse ? "last used" + onLine(*buffer.lastUse) : "never used";
  if (buffer.freedAt && buffer.isFreedByPass)
    text += ", a pass would free it at line " +
            std::to_string(getLine(document, memory, *buffer.freedAt));
  else if (buffer.freedAt && buffer.isCarried && *buffer.freedAt < buffer.begin)
    text += ", freed by a later iteration" + onLine(*buffer.freedAt);
  else if (buffer.freedAt)
    text += ", freed" + onLine(*buffer.freedAt);
  else if (buffer.fate != Fate::Kept)
    text += ", " + getName(buffer.fate).str();
  if (buffer.pilesUp)
    text += ", piles up in a loop";
  return text;
}

static StringRef describeOwner(const BufferLife &buffer) {
  switch (buffer.storage) {
  case BufferLife::Storage::Heap:
    return "on the heap, owned by this function";
  case BufferLife::Storage::Stack:
    return "on the stack";
  case BufferLife::Storage::Argument:
    return buffer.fate == Fate::Freed ? "an argument that this function frees"
                                      : "an argument, owned by the caller";
  case BufferLife::Storage::Global:
    return "a global";
  case BufferLife::Storage::Unknown:
    return "of an unknown owner";
  }
  llvm_unreachable("every storage has an owner");
}

std::string bufferlens::renderHover(const ValueMemory &value,
                                    const Document &document) {
  std::string text = "Size: " + value.size + "\n\n";
  llvm::raw_string_ostream out(text);
  ArrayRef buffers = value.memory.buffers;
  for (const BufferLife &buffer : buffers.take_front(kMaxBuffersInHover)) {
    if (buffer.name == value.name)
      out << "Buffer: ";
    else
      out << (buffers.size() > 1 ? "May view " : "Views ")
          << asCodeSpan(buffer.name) << " (" << buffer.size << ", line "
          << getLine(document, buffer.offset) << "): ";
    out << describeOwner(buffer) << "; "
        << describeLife(buffer, value.memory, document) << "\n\n";
  }
  if (buffers.size() > kMaxBuffersInHover)
    out << "Or " << buffers.size() - kMaxBuffersInHover << " more\n\n";
  return text;
}

std::vector<LineHint> bufferlens::renderHints(const FunctionMemory &memory,
                                              const Document &document,
                                              bool sizes, bool frees) {
  std::vector<LineHint> hints;
  auto add = [&](size_t moment, std::string label, std::string tooltip) {
    StringRef text = document.getText();
    size_t offset = memory.moments[moment].offset;
    Span line = {offset, findLineEnd(text, offset)};
    hints.push_back({tokenize(text, line).back().getEnd(), std::move(label),
                     std::move(tooltip)});
  };
  std::map<size_t, SmallVector<std::string, 1>> freed;
  for (const BufferLife &buffer : memory.buffers) {
    if (sizes && buffer.isAllocatedHere())
      add(buffer.begin, buffer.size,
          buffer.name + ": " + describeLife(buffer, memory, document));
    for (const BufferEvent &event : buffer.events)
      if (frees && event.kind == BufferEvent::Kind::Free)
        freed[event.moment].push_back(buffer.name + " (" + buffer.size + ")");
  }
  for (const auto &[moment, buffers] : freed) {
    std::string all = llvm::join(buffers, ", ");
    add(moment,
        (buffers.size() == 1 ? "frees " : "may free ") +
            (buffers.size() <= kMaxBuffersInHint
                 ? all
                 : std::to_string(buffers.size()) + " buffers"),
        all);
  }
  return hints;
}

static Json toJson(const BufferLife &buffer, const FunctionMemory &memory,
                   const Document &document) {
  auto line = [&](size_t moment) { return getLine(document, memory, moment); };
  Json events = Json::array();
  for (const BufferEvent &event : buffer.events)
    events.push_back({{"kind", getName(event.kind).str()},
                      {"line", line(event.moment)},
                      {"text", event.text}});
  return {
      {"name", buffer.name},
      {"type", buffer.type},
      {"bytes", buffer.bytes ? Json(*buffer.bytes) : Json()},
      {"storage", getName(buffer.storage).str()},
      {"fate", getName(buffer.fate).str()},
      {"line", getLine(document, buffer.offset)},
      {"lastUseLine", buffer.lastUse ? Json(line(*buffer.lastUse)) : Json()},
      {"endLine", line(buffer.end)},
      {"freedByPass", buffer.isFreedByPass},
      {"pilesUp", buffer.pilesUp},
      {"events", events}};
}

static Json listAtPeak(const FunctionMemory &memory, const Document &document) {
  Json list = Json::array();
  for (const BufferLife *buffer : memory.listAtPeak())
    list.push_back({{"name", buffer->name},
                    {"bytes", buffer->bytes ? Json(*buffer->bytes) : Json()},
                    {"count", buffer->numAtPeak},
                    {"line", getLine(document, buffer->offset)},
                    {"idle", buffer->isIdleAt(memory.peak)},
                    {"buffer", buffer - memory.buffers.data()}});
  return list;
}

static Json toJson(const FunctionMemory &memory, const Document &document) {
  // What is not seen is of an unknown size and number too.
  auto countDynamic = [&](MemoryAmount amount) {
    return std::max<uint64_t>(amount.dynamic,
                              memory.accuracy == Accuracy::Unknown);
  };
  auto describe = [&](const Moment &moment) -> Json {
    return {{"line", getLine(document, moment.offset)},
            {"bytes", moment.live.bytes},
            {"dynamic", countDynamic(moment.live)}};
  };
  Json buffers = Json::array(), live = Json::array(), afterFixes;
  for (const BufferLife &buffer : memory.buffers)
    buffers.push_back(toJson(buffer, memory, document));
  for (const Moment &moment : memory.moments)
    live.push_back(describe(moment));
  if (const std::optional<FixedFigures> &fixed = memory.afterFixes)
    afterFixes = {{"allocations", fixed->allocations},
                  {"copies", fixed->copies},
                  {"peak",
                   {{"bytes", fixed->peak.bytes},
                    {"dynamic", countDynamic(fixed->peak)}}}};
  return {{"function", memory.function},
          {"line", getLine(document, memory.offset)},
          {"bufferized", memory.isBufferized},
          {"accuracy", getName(memory.accuracy).str()},
          {"note", memory.notes.empty() ? Json()
                                        : Json(llvm::join(memory.notes, "; "))},
          {"allocations", memory.allocations},
          {"copies", memory.copies},
          {"peak",
           describe({memory.moments[memory.peak].offset, memory.getPeak()})},
          {"afterFixes", std::move(afterFixes)},
          {"atPeak", listAtPeak(memory, document)},
          {"buffers", std::move(buffers)},
          {"live", std::move(live)}};
}

Json bufferlens::renderJson(ArrayRef<FunctionMemory> functions,
                            const Document &document) {
  Json list = Json::array();
  for (const FunctionMemory &memory : functions) {
    list.push_back(toJson(memory, document));
    if (auto dump = findDumpAt(document.getOutline(), memory.offset))
      list.back()[dump->isBefore ? "beforePass" : "pass"] = dump->pass.str();
  }
  return list;
}
