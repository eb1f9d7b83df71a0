#include "Memory/Render.h"
#include "Memory/Timeline.h"
#include "Syntax/Log.h"

using namespace bufferlens;
using Kind = BufferEvent::Kind;

static constexpr unsigned kMinWidth = 240, kMaxWidth = 1600;
static constexpr size_t kMaxListed = 8;

/// A line for each of the first few, with a bar that shows its size.
static void paintList(Canvas &canvas, const FunctionMemory &memory,
                      const BufferList &buffers, const std::string &heading) {
  if (buffers.empty())
    return;
  canvas.y += 6;
  canvas.paragraph(heading, R"(opacity="0.7")");
  canvas.y += 2;
  size_t count = buffers.size() == kMaxListed + 1 ? buffers.size() : kMaxListed;
  ArrayRef listed = ArrayRef(buffers).take_front(count);
  size_t longest = 0;
  for (const BufferLife *buffer : listed)
    longest = std::max(longest, buffer->name.size());
  double nameWidth = std::min(
      kCharacterWidth * static_cast<double>(longest + 1), canvas.width * 0.35);
  double sizeEnd = kMargin + nameWidth + 74, barBegin = sizeEnd + 72;
  double barRoom = canvas.width - kMargin - barBegin;
  auto largest =
      static_cast<double>(std::max<uint64_t>(addUp(listed.front()).bytes, 1));

  for (const BufferLife *buffer : listed) {
    canvas.y += kLineHeight - 2;
    double baseline = canvas.y - 4;
    canvas.link(*buffer, memory, [&] {
      canvas.name(kMargin, baseline, buffer->name, nameWidth);
      canvas.text(sizeEnd, baseline, buffer->getSizeHeld(),
                  R"(text-anchor="end" font-size="11")");
      canvas.text(sizeEnd + 8, baseline,
                  "line " +
                      std::to_string(getLine(canvas.document, buffer->offset)),
                  R"(font-size="11" opacity="0.7")");
      if (!buffer->bytes || barRoom < 10)
        return;
      double share = static_cast<double>(addUp(buffer).bytes) / largest;
      canvas.rect(barBegin, baseline - 9, std::max(1.0, barRoom * share), 10,
                  buffer->isFaulty()              ? kFaultColor
                  : buffer->isIdleAt(memory.peak) ? kIdleColor
                                                  : kLiveColor,
                  0.7);
    });
  }
  if (ArrayRef rest = ArrayRef(buffers).drop_front(listed.size());
      !rest.empty())
    canvas.paragraph("and " + std::to_string(rest.size()) + " more, " +
                         addUp(rest).str() + " together",
                     R"(font-size="11" opacity="0.7")");
}

static void paintFunction(Canvas &canvas, const FunctionMemory &memory,
                          const Document &document) {
  canvas.y += kLineHeight + 4;
  canvas.link(memory.offset, memory.function, [&] {
    StringRef suffix = memory.isBufferized ? ", bufferized" : "";
    // This font is about a third wider than that of other names.
    double room = (canvas.width - 2 * kMargin) * 0.72 -
                  kCharacterWidth * static_cast<double>(suffix.size());
    canvas.text(kMargin, canvas.y - 4,
                fitName(memory.function, room) + suffix.str(),
                R"(font-size="14" font-weight="bold")");
  });
  std::optional<DumpTitle> dump =
      findDumpAt(document.getOutline(), memory.offset);
  canvas.paragraph((dump ? dump->str() + ": " : "") + memory.summarize());
  if (memory.afterFixes)
    canvas.paragraph(memory.summarizeFixes());
  for (const std::string &note : memory.notes)
    canvas.paragraph(note, R"(font-style="italic")");

  std::string idle = memory.describeIdleAtPeak();
  paintList(canvas, memory, memory.listAtPeak(),
            "Live at the peak, on line " +
                std::to_string(getLine(canvas.document, memory, memory.peak)) +
                (idle.empty() ? "" : " · " + idle));
  // Among so many, a small one would be missed.
  if (memory.buffers.size() > kMaxRows)
    paintList(canvas, memory,
              memory.listBySize(std::mem_fn(&BufferLife::isFaulty)),
              "Leaked, or with a fault");
  if (!memory.buffers.empty())
    paintTimeline(canvas, memory);
  canvas.y += kMargin;
}

static void paintLegend(Canvas &canvas) {
  double x = kMargin;
  canvas.y += 10;
  auto add = [&](StringRef words, function_ref<void()> drawSymbol) {
    double width = 24 + 5.6 * static_cast<double>(words.size());
    if (x + width > canvas.width) {
      x = kMargin;
      canvas.y += kLineHeight;
    }
    drawSymbol();
    canvas.text(x + 16, canvas.y + 3.5, words,
                R"(font-size="10" opacity="0.7")");
    x += width;
  };
  auto swatch = [&](StringRef words, StringRef fill, double opacity,
                    StringRef attributes = "") {
    add(words, [&] {
      canvas.rect(x, canvas.y - 5, 12, 10, fill, opacity, attributes);
    });
  };
  swatch("in use", kLiveColor, 0.75);
  swatch("held after last use", kIdleColor, 0.6);
  swatch("leaked", kFaultColor, 0.6);
  swatch("dynamic", "none", 1,
         R"(stroke="currentColor" stroke-dasharray="3 2")");
  swatch("loop", "currentColor", 0.12);
  for (auto [kind, words] : {std::pair(Kind::View, "view"),
                             {Kind::Use, "use"},
                             {Kind::CopyTo, "copy"},
                             {Kind::Free, "free"},
                             {Kind::Fault, "fault"}})
    add(words, [&] { canvas.mark(kind, x + 6, canvas.y); });
  canvas.y += 14;
}

std::string bufferlens::renderSvg(ArrayRef<FunctionMemory> functions,
                                  const Document &document, unsigned width) {
  Canvas canvas(document, std::clamp(width, kMinWidth, kMaxWidth));
  for (const FunctionMemory &memory : functions)
    paintFunction(canvas, memory, document);
  if (functions.empty() || llvm::any_of(functions, [](auto &memory) {
        return !memory.buffers.empty();
      }))
    paintLegend(canvas);
  return canvas.finish();
}
