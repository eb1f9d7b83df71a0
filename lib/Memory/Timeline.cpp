#include "Memory/Timeline.h"

#include "Memory/Packing.h"
#include "Memory/Render.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace bufferlens;
using llvm::formatv;
using Fate = BufferLife::Fate;
using Kind = BufferEvent::Kind;

static constexpr double kCurveHeight = 48, kMapHeight = 300;
static constexpr double kMinBarHeight = 3, kMaxBarHeight = 32;
static constexpr double kMinMarkGap = 7, kMinLabelGap = 40;
static constexpr double kSizeWidth = 70, kFateWidth = 66;
/// In a narrower picture, rows leave their fates to the tooltips.
static constexpr double kMinWidthForFates = 520;

static double toDouble(uint64_t number) { return static_cast<double>(number); }

static uint64_t findLargest(const BufferList &buffers) {
  uint64_t largest = 1;
  for (const BufferLife *buffer : buffers)
    largest = std::max(largest, buffer->bytes.value_or(0));
  return largest;
}

namespace {

class Painter {
public:
  Painter(Canvas &canvas, const FunctionMemory &memory, double left,
          double right)
      : canvas(canvas), memory(memory), left(left), right(right),
        momentWidth((right - left) / toDouble(memory.moments.size())) {}

  void paint(function_ref<void()> paintBuffers);
  void paintRows(const BufferList &buffers);
  void paintMap(const BufferList &buffers);

private:
  double getLeft(size_t moment) const {
    return left + momentWidth * toDouble(moment);
  }
  double getCenter(size_t moment) const {
    return getLeft(moment) + momentWidth / 2;
  }
  size_t getLine(size_t moment) const {
    return bufferlens::getLine(canvas.document, memory, moment);
  }
  void paintCurve();
  void paintAxis();
  void paintGuides(double top);
  void paintCursor(double top);
  void paintBar(const BufferLife &buffer, double top, double height,
                double opacity);
  void paintRow(const BufferLife &buffer, double barHeight);
  void paintMarks(const BufferLife &buffer, double middle, Kind least);

  Canvas &canvas;
  const FunctionMemory &memory;
  double left;
  double right;
  double momentWidth;
  /// The highest and lowest row that the copy at a moment touches.
  std::map<size_t, std::pair<double, double>> copies;
};

} // namespace

void Painter::paintCurve() {
  MemoryAmount peak = memory.getPeak();
  // A dynamic size has no height to draw, so it lies on top as a dashed band.
  constexpr double kBand = 10;
  double bottom = canvas.y + 24 + (peak.bytes ? kCurveHeight : 0) +
                  (peak.dynamic ? kBand : 0);
  auto getTop = [&](MemoryAmount live, double band) {
    return bottom - (live.dynamic ? band : 0) -
           kCurveHeight * toDouble(live.bytes) /
               toDouble(std::max<uint64_t>(peak.bytes, 1));
  };
  auto outline = [&](double band, StringRef attributes) {
    canvas.out << formatv(R"(<path d="M{0:F1} {1:F1})", left, bottom);
    for (auto [index, moment] : llvm::enumerate(memory.moments))
      if (index == 0 || moment.live != memory.moments[index - 1].live)
        canvas.out << formatv("H{0:F1}V{1:F1}", getLeft(index),
                              getTop(moment.live, band));
    canvas.out << formatv(R"(H{0:F1}V{1:F1}" fill="{2}" stroke="{2}" {3}/>)",
                          right, bottom, kLiveColor, attributes);
  };
  if (peak.dynamic)
    outline(kBand, R"(fill-opacity="0.1" stroke-dasharray="3 2")");
  outline(0, R"(fill-opacity="0.3")");

  const Moment &moment = memory.moments[memory.peak];
  double x = getCenter(memory.peak), top = getTop(moment.live, kBand);
  std::string label = moment.live.str() + " live";
  double half = 4 * toDouble(label.size()) + kMargin;
  canvas.link(
      moment.offset,
      "The peak is on line " + std::to_string(getLine(memory.peak)), [&] {
        canvas.mark(Kind::Use, x, top);
        canvas.text(std::clamp(x, half, canvas.width - half), top - 6, label,
                    R"(text-anchor="middle" font-weight="bold")");
      });
  canvas.y = bottom + 4;
}

void Painter::paintAxis() {
  canvas.y += 14;
  constexpr llvm::StringLiteral kSmall = R"(font-size="10" opacity="0.7" )";
  double baseline = canvas.y - 2;
  canvas.text(std::max(left - 30, kMargin), baseline, "line", kSmall);
  double nextX = std::max(left, kMargin + 38);
  size_t lastLine = 0;
  for (auto [index, moment] : llvm::enumerate(memory.moments)) {
    double x = getCenter(index);
    if (x < nextX || x > canvas.width - 16 || getLine(index) == lastLine)
      continue;
    lastLine = getLine(index);
    std::string label = std::to_string(lastLine);
    nextX = x + (momentWidth > 16 && label.size() < 3 ? 0 : kMinLabelGap);
    canvas.link(moment.offset, "Line " + label, [&] {
      canvas.text(x, baseline, label, kSmall + R"(text-anchor="middle")");
    });
  }
}

/// The loops and the peak, over what has been drawn since `top`.
void Painter::paintGuides(double top) {
  constexpr llvm::StringLiteral kInert = R"(pointer-events="none")";
  for (auto [first, last] : memory.loops)
    if (double width = getLeft(last + 1) - getLeft(first); width >= 4)
      canvas.rect(getLeft(first), top, width, canvas.y - top, "currentColor",
                  0.07, kInert);
  if (memory.hasPeak())
    canvas.rect(getCenter(memory.peak) - 0.5, top, 1, canvas.y - top,
                "currentColor", 0.5, kInert);
}

/// A hidden line that a viewer can move to its cursor, by pairs of a source
/// line and an x.
void Painter::paintCursor(double top) {
  std::map<size_t, int> stops;
  int last = -1;
  for (size_t moment = 0; moment < memory.moments.size(); ++moment)
    if (auto x = static_cast<int>(getCenter(moment));
        std::exchange(last, x) != x)
      stops.try_emplace(getLine(moment) - 1, x);
  std::string attributes = R"(visibility="hidden" data-cursor=")";
  llvm::ListSeparator space(" ");
  for (auto [line, x] : stops)
    attributes += formatv("{0}{1}:{2}", StringRef(space), line, x);
  canvas.rect(left, top, 1.5, canvas.y - top, "currentColor", 1,
              attributes + '"');
}

void Painter::paint(function_ref<void()> paintBuffers) {
  double top = canvas.y + 20;
  if (memory.hasPeak())
    paintCurve();
  double buffersTop = canvas.y;
  paintBuffers();
  paintGuides(buffersTop);
  paintCursor(std::min(top, buffersTop));
  paintAxis();
}

void Painter::paintBar(const BufferLife &buffer, double top, double height,
                       double opacity) {
  double begin = getLeft(buffer.begin);
  double end = std::max(begin + 1, buffer.freedAt == buffer.end
                                       ? getCenter(buffer.end)
                                       : getLeft(buffer.end + 1));
  double idle =
      buffer.idleFrom ? std::min(end, getLeft(*buffer.idleFrom)) : end;
  bool isOwn = buffer.isAllocatedHere();
  canvas.rect(begin, top, idle - begin, height,
              isOwn ? kLiveColor : kBorrowedColor, isOwn ? opacity : 0.3);
  if (idle < end)
    canvas.rect(idle, top, end - idle, height,
                buffer.fate == Fate::Leaked ? kFaultColor : kIdleColor,
                opacity - 0.2);
  if (!buffer.bytes || buffer.pilesUp)
    canvas.rect(begin, top, end - begin, height, "none", 1,
                R"(stroke="currentColor" stroke-dasharray="3 2")");
}

/// Where marks would cover each other, the most telling one is drawn.
void Painter::paintMarks(const BufferLife &buffer, double middle, Kind least) {
  auto events = llvm::to_vector(llvm::make_pointer_range(buffer.events));
  llvm::erase_if(events, [&](auto *event) { return event->kind < least; });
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
    canvas.link(
        memory.moments[event->moment].offset,
        formatv("Line {0}: {1}", getLine(event->moment), event->text).str(),
        [&] { canvas.mark(event->kind, x, middle); });
  }
}

void Painter::paintRow(const BufferLife &buffer, double barHeight) {
  double height = std::max(kLineHeight, barHeight + 4);
  double middle = canvas.y + height / 2, baseline = middle + 4;
  canvas.link(buffer, memory, [&] {
    StringRef faded = buffer.isAllocatedHere() ? "" : R"(opacity="0.7")";
    canvas.name(kMargin, baseline, buffer.name, left - kSizeWidth - kMargin,
                faded);
    canvas.text(left - 6, baseline, buffer.size,
                R"(text-anchor="end" font-size="11" )" + faded);
    canvas.rect(left, middle - 0.5, right - left, 1, "currentColor", 0.1);
    paintBar(buffer, middle - barHeight / 2, barHeight, 0.75);
    if (canvas.width < kMinWidthForFates)
      return;
    canvas.text(right + 6, baseline,
                buffer.fate == Fate::Kept ? getName(buffer.storage)
                : buffer.isFreedByPass    ? "by a pass"
                                          : getName(buffer.fate),
                buffer.fate == Fate::Leaked
                    ? R"(font-size="11" font-weight="bold" fill=")" +
                          kFaultColor.str() + '"'
                    : R"(font-size="11" opacity="0.7")");
  });
  paintMarks(buffer, middle, Kind::View);
  canvas.y += height;
}

void Painter::paintRows(const BufferList &buffers) {
  // Weights would otherwise flatten all that the function allocates.
  BufferList own = memory.listBySize(std::mem_fn(&BufferLife::isAllocatedHere));
  double largest = toDouble(findLargest(own.empty() ? buffers : own));
  for (const BufferLife *buffer : buffers)
    paintRow(
        *buffer,
        buffer->bytes
            ? std::clamp(kMaxBarHeight * toDouble(*buffer->bytes) / largest,
                         kMinBarHeight,
                         buffer->isAllocatedHere() ? kMaxBarHeight : 12)
            : 12);
  for (auto [moment, ends] : copies)
    if (auto [top, bottom] = ends; top < bottom)
      canvas.out << formatv(R"(<path d="M{0:F1} {1:F1}V{2:F1}" stroke="{3}" )"
                            R"(opacity="0.6" pointer-events="none"/>)",
                            getCenter(moment), top + 5, bottom - 5, kCopyColor);
}

void Painter::paintMap(const BufferList &buffers) {
  // In these units no sum overflows. A dynamic size is given an eighth.
  constexpr double kLargestTile = 1 << 30;
  double largest = toDouble(findLargest(buffers));
  std::vector<Tile> tiles;
  for (const BufferLife *buffer : buffers) {
    double share = buffer->bytes ? toDouble(*buffer->bytes) / largest : 0.125;
    tiles.push_back({buffer->begin, buffer->end,
                     1 + static_cast<uint64_t>(share * kLargestTile)});
  }
  std::vector<uint64_t> bottoms = packTiles(tiles);
  uint64_t total = 0;
  for (auto [tile, bottom] : llvm::zip_equal(tiles, bottoms))
    total = std::max(total, bottom + tile.height);

  double scale = kMapHeight / toDouble(total);
  canvas.y += kMapHeight;
  SmallVector<double> middles;
  for (auto [index, buffer] : llvm::enumerate(buffers)) {
    double height = scale * toDouble(tiles[index].height);
    double top = canvas.y - scale * toDouble(bottoms[index]) - height;
    double room = getLeft(buffer->end) - getLeft(buffer->begin) - 6;
    middles.push_back(top + height / 2);
    canvas.link(*buffer, memory, [&] {
      // A gap parts thick neighbours, and their shades part thin ones.
      paintBar(*buffer, top, height > 3 ? height - 1 : std::max(height, 0.01),
               index % 2 ? 0.9 : 0.7);
      if (height >= 11 && room >= 6 * kCharacterWidth)
        canvas.name(getLeft(buffer->begin) + 3, middles.back() + 3.5,
                    buffer->name, room);
    });
  }
  for (auto [buffer, middle] : llvm::zip_equal(buffers, middles))
    paintMarks(*buffer, middle, Kind::Fault);
}

void bufferlens::paintTimeline(Canvas &canvas, const FunctionMemory &memory) {
  BufferList drawn, omitted;
  bool fitsRows = memory.allocations <= kMaxRows;
  for (const BufferLife &buffer : memory.buffers) {
    bool hasRoom = fitsRows && (memory.buffers.size() <= kMaxRows ||
                                !memory.allocations || buffer.isFaulty());
    (buffer.isAllocatedHere() || (hasRoom && drawn.size() < 2 * kMaxRows)
         ? drawn
         : omitted)
        .push_back(&buffer);
  }

  double right = canvas.width - kMargin;
  if (fitsRows) {
    size_t longest = 0;
    for (const BufferLife *buffer : drawn)
      longest = std::max(longest, buffer->name.size());
    double left =
        kMargin + kSizeWidth +
        std::min(kCharacterWidth * toDouble(longest + 1), canvas.width / 4);
    Painter painter(canvas, memory, left,
                    right -
                        (canvas.width < kMinWidthForFates ? 0 : kFateWidth));
    painter.paint([&] { painter.paintRows(drawn); });
  } else {
    Painter painter(canvas, memory, kMargin, right);
    painter.paint([&] { painter.paintMap(drawn); });
  }
  if (!omitted.empty())
    canvas.paragraph(
        "Not drawn: " + formatCount(omitted.size(), "buffer", "buffers") +
            " that the function does not allocate, " + addUp(omitted).str() +
            " together",
        R"(font-size="11" opacity="0.7")");
}
