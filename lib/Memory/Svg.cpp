#include "Memory/Render.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <map>
#include <set>

using namespace bufferlens;
using llvm::formatv;
using Fate = BufferLife::Fate;
using Kind = BufferEvent::Kind;

// The width is fixed, since a panel shrinks a wider picture and its text too.
static constexpr double kWidth = 660, kLeft = 176, kRight = 590;
static constexpr double kRowHeight = 18, kCurveHeight = 64;
static constexpr double kMinBarWidth = 4, kMinMarkGap = 7, kMinLabelGap = 34;
static constexpr size_t kRowsPerAxis = 25, kMaxRows = 500;
static constexpr size_t kMaxNameLength = 15, kMaxLineLength = 100;

// These stand out on light and dark backgrounds alike.
static constexpr llvm::StringLiteral kLive = "#4c8fdd", kIdle = "#dd9a2b",
                                     kFault = "#e5484d", kCopy = "#b060e0",
                                     kBorrowed = "#8a8f98";

static std::string escape(StringRef text) {
  std::string valid =
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  // XML has no way to write control characters.
  llvm::erase_if(valid, [](unsigned char c) { return c < ' '; });
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(valid, out);
  return escaped;
}

static std::string shorten(StringRef text, size_t length) {
  return text.size() <= length ? text.str()
                               : text.take_front(length - 1).str() + "…";
}

namespace {

class Canvas {
public:
  void rect(double x, double y, double width, double height, StringRef fill,
            double opacity = 1) {
    out << formatv(R"(<rect x="{0:F1}" y="{1:F1}" width="{2:F1}" )"
                   R"(height="{3:F1}" fill="{4}" fill-opacity="{5}"/>)",
                   x, y, width, height, fill, opacity);
  }

  void text(double x, double y, StringRef words, const Twine &attributes = "") {
    out << formatv(R"(<text x="{0:F1}" y="{1:F1}" {2}>{3}</text>)", x, y,
                   attributes.str(), escape(words));
  }

  /// The symbol of an event, around a point.
  void mark(Kind kind, double x, double y) {
    auto path = [&](StringRef shape, StringRef fill, StringRef stroke) {
      out << formatv(R"(<path d="M{0:F1} {1:F1}{2}" fill="{3}" stroke="{4}" )"
                     R"(stroke-width="1.2" pointer-events="all"/>)",
                     x, y, shape, fill, stroke);
    };
    constexpr llvm::StringLiteral kDiamond = "m0-5l5 5-5 5-5-5z";
    switch (kind) {
    case Kind::View:
      return path("m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "none", "currentColor");
    case Kind::Use:
      return path("m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0", "currentColor",
                  "none");
    case Kind::CopyFrom:
      return path(kDiamond, "none", kCopy);
    case Kind::CopyTo:
      return path(kDiamond, kCopy, kCopy);
    case Kind::Free:
      return path("m-1.2-7h2.4v14h-2.4z", "currentColor", "none");
    case Kind::Fault:
      return path("m0-7l7 13h-14z", kFault, "currentColor");
    }
  }

  std::string body;
  llvm::raw_string_ostream out{body};
  /// The top of what is drawn next.
  double y = 0;
};

class Painter {
public:
  Painter(Canvas &canvas, const FunctionMemory &memory,
          const Document &document)
      : canvas(canvas), memory(memory), document(document),
        momentWidth((kRight - kLeft) /
                    static_cast<double>(memory.moments.size())) {}

  void paint();

private:
  double getLeft(size_t moment) const {
    return kLeft + momentWidth * static_cast<double>(moment);
  }
  double getCenter(size_t moment) const {
    return getLeft(moment) + momentWidth / 2;
  }
  size_t getLine(size_t moment) const {
    return document.getLines().getLine(memory.moments[moment].offset) + 1;
  }
  /// What `draw` adds leads to a place in the source, and has a tooltip.
  void link(size_t offset, StringRef tooltip, function_ref<void()> draw);
  SmallVector<const BufferLife *> chooseRows() const;
  void paintCurve();
  void paintAxis();
  void paintGuides(double height);
  void paintRow(const BufferLife &buffer);
  void paintMarks(const BufferLife &buffer, double middle);

  Canvas &canvas;
  const FunctionMemory &memory;
  const Document &document;
  double momentWidth;
  /// The highest and lowest row that the copy at a moment touches.
  std::map<size_t, std::pair<double, double>> copies;
};

} // namespace

void Painter::link(size_t offset, StringRef tooltip,
                   function_ref<void()> draw) {
  LineColumn place = document.getPosition(offset);
  canvas.out << formatv(
      R"(<g data-line="{0}" data-character="{1}"><title>{2}</title>)",
      place.line, place.column, escape(tooltip));
  draw();
  canvas.out << "</g>\n";
}

void Painter::paintCurve() {
  MemoryAmount peak = memory.getPeak();
  double bottom = canvas.y + 22 + kCurveHeight;
  auto getTop = [&](MemoryAmount live) {
    return bottom - kCurveHeight * static_cast<double>(live.bytes) /
                        static_cast<double>(std::max<uint64_t>(peak.bytes, 1));
  };
  // A dynamic size has no height to draw, so it lies on top as a dashed band.
  constexpr double kBand = 10;
  auto outline = [&](double band, StringRef attributes) {
    canvas.out << formatv(R"(<path d="M{0:F1} {1:F1})", kLeft, bottom);
    for (auto [index, moment] : llvm::enumerate(memory.moments))
      if (index == 0 || moment.live != memory.moments[index - 1].live)
        canvas.out << formatv("H{0:F1}V{1:F1}", getLeft(index),
                              getTop(moment.live) -
                                  (moment.live.dynamic ? band : 0));
    canvas.out << formatv(R"(H{0:F1}V{1:F1}" fill="{2}" stroke="{2}" {3}/>)",
                          kRight, bottom, kLive, attributes);
  };
  if (!peak.bytes)
    bottom -= kCurveHeight - kBand;
  if (peak.dynamic) {
    bottom += kBand;
    outline(kBand, R"(fill-opacity="0.1" stroke-dasharray="3 2")");
    canvas.text(8, bottom - 4, "dashed: dynamic size", R"(opacity="0.7")");
  }
  outline(0, R"(fill-opacity="0.3")");

  double x = getCenter(memory.peak);
  double top =
      getTop(peak) - (memory.moments[memory.peak].live.dynamic ? kBand : 0);
  canvas.text(8, canvas.y + 26, "live bytes", R"(opacity="0.7")");
  link(memory.moments[memory.peak].offset,
       "The peak is on line " + std::to_string(getLine(memory.peak)), [&] {
         canvas.mark(Kind::Use, x, top);
         canvas.text(std::min(x, kRight - 20), top - 6, "peak " + peak.str(),
                     R"(text-anchor="middle" font-weight="bold")");
       });
  canvas.y = bottom + 2;
}

void Painter::paintAxis() {
  canvas.y += kRowHeight;
  double baseline = canvas.y - 5, nextX = 0;
  canvas.text(kLeft - 8, baseline, "line",
              R"(text-anchor="end" font-size="10" opacity="0.7")");
  size_t lastLine = 0;
  for (auto [index, moment] : llvm::enumerate(memory.moments)) {
    double x = getCenter(index);
    if (x < nextX || getLine(index) == lastLine)
      continue;
    lastLine = getLine(index);
    std::string label = std::to_string(lastLine);
    nextX = x + (momentWidth > 16 && label.size() < 3 ? 0 : kMinLabelGap);
    link(moment.offset, "Line " + label, [&] {
      canvas.text(x, baseline, label,
                  R"(text-anchor="middle" font-size="10" opacity="0.7")");
    });
  }
}

/// The loops and the peak, behind some rows.
void Painter::paintGuides(double height) {
  for (auto [first, last] : memory.loops)
    if (double width = getLeft(last + 1) - getLeft(first); width >= 2)
      canvas.rect(getLeft(first), canvas.y, width, height, "currentColor",
                  0.07);
  if (memory.getPeak() != MemoryAmount())
    canvas.rect(getCenter(memory.peak) - 0.5, canvas.y, 1, height, kLive, 0.5);
}

void Painter::paintMarks(const BufferLife &buffer, double middle) {
  // Where marks would cover each other, the most telling one is drawn.
  auto events = llvm::to_vector(llvm::make_pointer_range(buffer.events));
  llvm::stable_sort(events, [](const BufferEvent *a, const BufferEvent *b) {
    return a->kind > b->kind;
  });
  std::set<double> taken;
  for (const BufferEvent *event : events) {
    double x = getCenter(event->moment);
    if (event->kind == Kind::CopyFrom || event->kind == Kind::CopyTo)
      copies.try_emplace(event->moment, middle, middle).first->second.second =
          middle;
    auto near = taken.upper_bound(x - kMinMarkGap);
    if (near != taken.end() && *near < x + kMinMarkGap)
      continue;
    taken.insert(x);
    link(memory.moments[event->moment].offset,
         formatv("Line {0}: {1}", getLine(event->moment), event->text).str(),
         [&] { canvas.mark(event->kind, x, middle); });
  }
}

void Painter::paintRow(const BufferLife &buffer) {
  double middle = canvas.y + kRowHeight / 2, baseline = middle + 4;
  bool isOwn = buffer.isAllocatedHere(), isLeaked = buffer.fate == Fate::Leaked;
  double left = getLeft(buffer.begin);
  double right = std::max(left + kMinBarWidth, buffer.fate == Fate::Freed
                                                   ? getCenter(buffer.end)
                                                   : getLeft(buffer.end + 1));
  double idle = buffer.idleFrom ? getLeft(*buffer.idleFrom) : right;
  std::string tooltip =
      formatv("{0}: {1}, {2}; {3}", buffer.name, buffer.type, buffer.size,
              describeLife(buffer, memory, document));
  link(buffer.offset, tooltip, [&] {
    StringRef faded = isOwn ? "" : R"( opacity="0.7")";
    canvas.text(8, baseline, shorten(buffer.name, kMaxNameLength),
                R"(font-family="monospace" font-size="11")" + faded);
    canvas.text(kLeft - 8, baseline, buffer.size,
                R"(text-anchor="end" font-size="11")" + faded);
    canvas.rect(kLeft, middle - 0.5, kRight - kLeft, 1, "currentColor", 0.1);
    canvas.rect(left, middle - 6, idle - left, 12, isOwn ? kLive : kBorrowed,
                isOwn ? 0.75 : 0.3);
    if (idle < right)
      canvas.rect(idle, middle - 6, right - idle, 12, isLeaked ? kFault : kIdle,
                  0.6);
    canvas.text(kRight + 8, baseline,
                buffer.fate == Fate::Kept ? getName(buffer.storage)
                                          : getName(buffer.fate),
                isLeaked ? R"(font-size="11" font-weight="bold" fill=")" +
                               kFault.str() + "\""
                         : R"(font-size="11" opacity="0.7")");
  });
  paintMarks(buffer, middle);
  canvas.y += kRowHeight;
}

/// All the buffers or, of too many, the faulty and the largest.
SmallVector<const BufferLife *> Painter::chooseRows() const {
  auto weigh = [](const BufferLife *buffer) {
    bool isFaulty = buffer->fate == Fate::Leaked ||
                    llvm::any_of(buffer->events, [](const BufferEvent &event) {
                      return event.kind == Kind::Fault;
                    });
    return std::tuple(isFaulty, buffer->isAllocatedHere(),
                      buffer->bytes.value_or(UINT64_MAX));
  };
  SmallVector<const BufferLife *> rows(
      llvm::make_pointer_range(memory.buffers));
  if (rows.size() > kMaxRows) {
    llvm::stable_sort(rows, [&](const BufferLife *a, const BufferLife *b) {
      return weigh(a) > weigh(b);
    });
    rows.truncate(kMaxRows);
    llvm::sort(rows);
  }
  return rows;
}

void Painter::paint() {
  auto addLine = [&](StringRef words, StringRef attributes) {
    canvas.y += kRowHeight;
    canvas.text(8, canvas.y - 4, shorten(words, kMaxLineLength), attributes);
  };
  canvas.y += 8;
  link(memory.offset, memory.function, [&] {
    addLine(shorten(memory.function, 60) +
                (memory.isBufferized ? ", bufferized" : ""),
            R"(font-size="14" font-weight="bold")");
  });
  addLine(memory.summarize(), "");
  if (!memory.caveat.empty())
    link(memory.offset, memory.caveat,
         [&] { addLine(memory.caveat, R"(font-style="italic")"); });
  if (memory.getPeak() != MemoryAmount())
    paintCurve();

  SmallVector<const BufferLife *> rows = chooseRows();
  for (ArrayRef rest(rows); !rest.empty();) {
    ArrayRef group = rest.take_front(kRowsPerAxis);
    rest = rest.drop_front(group.size());
    paintAxis();
    paintGuides(kRowHeight * static_cast<double>(group.size()));
    for (const BufferLife *buffer : group)
      paintRow(*buffer);
  }
  for (auto [moment, ends] : copies)
    if (auto [top, bottom] = ends; top < bottom)
      canvas.out << formatv(R"(<path d="M{0:F1} {1:F1}V{2:F1}" stroke="{3}" )"
                            R"(opacity="0.6" pointer-events="none"/>)",
                            getCenter(moment), top + 5, bottom - 5, kCopy);
  if (size_t hidden = memory.buffers.size() - rows.size())
    addLine("and " + formatCount(hidden, "smaller buffer", "smaller buffers"),
            R"(font-style="italic")");
  canvas.y += 8;
}

static void paintLegend(Canvas &canvas) {
  double x = 8, middle = 10;
  auto label = [&](StringRef words) {
    canvas.text(x + 16, middle + 3.5, words, R"(font-size="10" opacity="0.7")");
    x += 28 + 5.2 * static_cast<double>(words.size());
  };
  auto swatch = [&](StringRef fill, double opacity, StringRef words) {
    canvas.rect(x, middle - 5, 12, 10, fill, opacity);
    label(words);
  };
  swatch(kLive, 0.75, "in use");
  swatch(kIdle, 0.6, "held after last use");
  swatch(kFault, 0.6, "leaked");
  swatch("currentColor", 0.12, "loop");
  for (auto [kind, words] : {std::pair(Kind::View, "view"),
                             {Kind::Use, "use"},
                             {Kind::CopyTo, "copy"},
                             {Kind::Free, "free"},
                             {Kind::Fault, "fault"}}) {
    canvas.mark(kind, x + 6, middle);
    label(words);
  }
  canvas.y = 20;
}

std::string bufferlens::renderSvg(ArrayRef<FunctionMemory> functions,
                                  const Document &document) {
  Canvas canvas;
  paintLegend(canvas);
  for (const FunctionMemory &memory : functions)
    Painter(canvas, memory, document).paint();
  return formatv(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:F0}" )"
                 R"(height="{1:F0}" viewBox="0 0 {0:F0} {1:F0}" )"
                 R"(font-family="sans-serif" font-size="12" )"
                 "fill=\"currentColor\">\n{2}</svg>\n",
                 kWidth, canvas.y, canvas.body);
}
