#include "Memory/Render.h"

#include "Support/Markdown.h"
#include "Syntax/Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace bufferlens;
using Fate = BufferLife::Fate;
using Json = nlohmann::ordered_json;

static constexpr size_t kMaxBuffersInHover = 4;
static constexpr size_t kMaxBuffersInHint = 3;

/// Counted from 1.
static size_t getLine(const Document &document, size_t offset) {
  return document.getLines().getLine(offset) + 1;
}

static size_t getLine(const Document &document, const FunctionMemory &memory,
                      size_t moment) {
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
  if (buffer.fate != Fate::Kept)
    text += ", " + getName(buffer.fate).str();
  if (buffer.fate == Fate::Freed)
    text += onLine(buffer.end);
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

static void printBuffers(raw_ostream &out, const FunctionMemory &memory,
                         const Document &document) {
  size_t nameWidth = 0, sizeWidth = 0;
  for (const BufferLife &buffer : memory.buffers) {
    nameWidth = std::max(nameWidth, buffer.name.size());
    sizeWidth = std::max(sizeWidth, countUtf16Units(buffer.size));
  }
  for (const BufferLife &buffer : memory.buffers) {
    out << "  " << llvm::left_justify(buffer.name, nameWidth + 2);
    out.indent(sizeWidth - countUtf16Units(buffer.size));
    out << buffer.size << "  "
        << llvm::left_justify(getName(buffer.storage), 10) << "line "
        << getLine(document, buffer.offset) << ", "
        << describeLife(buffer, memory, document) << "\n";
    for (const BufferEvent &event : buffer.events)
      if (event.kind == BufferEvent::Kind::Fault)
        out << "    line " << getLine(document, memory, event.moment) << ": "
            << event.text << "\n";
  }
}

std::string bufferlens::renderText(ArrayRef<FunctionMemory> functions,
                                   const Document &document) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::ListSeparator blankLine("\n");
  for (const FunctionMemory &memory : functions) {
    out << blankLine << memory.function
        << (memory.isBufferized ? ", bufferized: " : ": ")
        << memory.summarize();
    if (memory.getPeak() != MemoryAmount())
      out << " on line " << getLine(document, memory, memory.peak);
    out << "\n";
    if (!memory.caveat.empty())
      out << "  note: " << memory.caveat << "\n";
    printBuffers(out, memory, document);
  }
  return text;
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
      {"events", events}};
}

Json bufferlens::renderJson(ArrayRef<FunctionMemory> functions,
                            const Document &document) {
  auto describe = [&](const Moment &moment) -> Json {
    return {{"line", getLine(document, moment.offset)},
            {"bytes", moment.live.bytes},
            {"dynamic", moment.live.dynamic}};
  };
  Json list = Json::array();
  for (const FunctionMemory &memory : functions) {
    Json buffers = Json::array(), live = Json::array();
    for (const BufferLife &buffer : memory.buffers)
      buffers.push_back(toJson(buffer, memory, document));
    for (const Moment &moment : memory.moments)
      live.push_back(describe(moment));
    list.push_back(
        {{"function", memory.function},
         {"line", getLine(document, memory.offset)},
         {"bufferized", memory.isBufferized},
         {"note", memory.caveat.empty() ? Json() : Json(memory.caveat)},
         {"allocations", memory.allocations},
         {"copies", memory.copies},
         {"peak",
          describe({memory.moments[memory.peak].offset, memory.getPeak()})},
         {"buffers", std::move(buffers)},
         {"live", std::move(live)}});
  }
  return list;
}
