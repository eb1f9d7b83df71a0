#include "Memory/Render.h"

#include "Syntax/Log.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace bufferlens;

/// Of each list, unless all are asked for.
static constexpr size_t kMaxListed = 10;
/// A longer name pushes only its own line to the right.
static constexpr size_t kMaxNameWidth = 24;

namespace {
struct Section {
  std::string heading;
  /// Largest first.
  BufferList listed;
  BufferList omitted;
};
} // namespace

/// One with a fault is listed, however small.
static Section makeSection(std::string heading, const BufferList &buffers,
                           bool listsAll) {
  Section section{std::move(heading)};
  listsAll |= buffers.size() <= kMaxListed + 1;
  size_t numFaulty = 0;
  for (auto [rank, buffer] : llvm::enumerate(buffers))
    (listsAll || rank < kMaxListed ||
             (buffer->isFaulty() && ++numFaulty <= kMaxListed)
         ? section.listed
         : section.omitted)
        .push_back(buffer);
  return section;
}

static SmallVector<Section> makeSections(const FunctionMemory &memory,
                                         bool listsAll) {
  auto list = [&](bool isOwn) {
    return memory.listBySize([&](const BufferLife &buffer) {
      return !buffer.numAtPeak && buffer.isAllocatedHere() == isOwn;
    });
  };
  std::string idle = memory.describeIdleAtPeak();
  return {makeSection("live at the peak" + (idle.empty() ? "" : "; " + idle),
                      memory.listAtPeak(), listsAll),
          makeSection("other allocations", list(true), listsAll),
          makeSection("not allocated here", list(false), listsAll)};
}

static void printBuffers(raw_ostream &out, const FunctionMemory &memory,
                         const Document &document, bool listsAll) {
  SmallVector<Section> sections = makeSections(memory, listsAll);
  size_t nameWidth = 0, sizeWidth = 0;
  for (const Section &section : sections)
    for (const BufferLife *buffer : section.listed) {
      nameWidth =
          std::max(nameWidth, std::min(buffer->name.size(), kMaxNameWidth));
      sizeWidth = std::max(sizeWidth, countUtf16Units(buffer->getSizeHeld()));
    }

  for (const auto &[heading, listed, omitted] : sections) {
    if (!listed.empty())
      out << "  " << heading << ":\n";
    for (const BufferLife *buffer : listed) {
      std::string size = buffer->getSizeHeld();
      out << "    " << llvm::left_justify(buffer->name, nameWidth);
      out.indent(2 + sizeWidth - countUtf16Units(size));
      out << size << "  " << llvm::left_justify(getName(buffer->storage), 10)
          << "line " << getLine(document, buffer->offset) << ", "
          << describeLife(*buffer, memory, document) << "\n";
      for (const BufferEvent &event : buffer->events)
        if (event.kind == BufferEvent::Kind::Fault)
          out << "      line " << getLine(document, memory, event.moment)
              << ": " << event.text << "\n";
    }
    if (!omitted.empty())
      out << "    and " << omitted.size() << " more, " << addUp(omitted).str()
          << " together (--all lists them)\n";
  }
}

std::string bufferlens::renderText(ArrayRef<FunctionMemory> functions,
                                   const Document &document, bool listsAll) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::ListSeparator blankLine("\n");
  for (const FunctionMemory &memory : functions) {
    out << blankLine << memory.function;
    if (auto dump = findDumpAt(document.getOutline(), memory.offset))
      out << " " << dump->str();
    out << (memory.isBufferized ? ", bufferized: " : ": ")
        << memory.summarize();
    if (memory.hasPeak())
      out << " on line " << getLine(document, memory, memory.peak);
    out << "\n";
    if (memory.afterFixes)
      out << "  " << memory.summarizeFixes() << "\n";
    for (const std::string &note : memory.notes)
      out << "  note: " << note << "\n";
    printBuffers(out, memory, document, listsAll);
  }
  return text;
}
