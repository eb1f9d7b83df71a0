#include "Memory/Canvas.h"

#include "Memory/Render.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <set>

using namespace bufferlens;
using llvm::formatv;
using Kind = BufferEvent::Kind;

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

/// MLIR spells every name in ASCII.
std::string bufferlens::fitName(StringRef name, double width) {
  auto length = static_cast<size_t>(std::max(width / kCharacterWidth, 3.0));
  if (name.size() <= length)
    return name.str();
  return (name.take_front() + "…" + name.take_back(length - 2)).str();
}

void Canvas::rect(double x, double top, double length, double height,
                  StringRef fill, double opacity, StringRef attributes) {
  out << formatv(R"(<rect x="{0:F1}" y="{1:F2}" width="{2:F1}" )"
                 R"(height="{3:F2}" fill="{4}" fill-opacity="{5}"{6}{7}/>)",
                 x, top, length, height, fill, opacity,
                 attributes.empty() ? "" : " ", attributes);
}

void Canvas::text(double x, double baseline, StringRef words,
                  const Twine &attributes) {
  out << formatv(R"(<text x="{0:F1}" y="{1:F1}" {2}>{3}</text>)", x, baseline,
                 attributes.str(), escape(words));
}

void Canvas::name(double x, double baseline, StringRef name, double room,
                  StringRef attributes) {
  text(x, baseline, fitName(name, room),
       R"(font-family="monospace" font-size="11" )" + attributes);
}

void Canvas::mark(Kind kind, double x, double middle) {
  auto path = [&](StringRef shape, StringRef fill, StringRef stroke) {
    out << formatv(R"(<path d="M{0:F1} {1:F1}{2}" fill="{3}" stroke="{4}" )"
                   R"(stroke-width="1.2" pointer-events="all"/>)",
                   x, middle, shape, fill, stroke);
  };
  constexpr llvm::StringLiteral kDiamond = "m0-5l5 5-5 5-5-5z";
  switch (kind) {
  case Kind::View:
    return path("m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "none", "currentColor");
  case Kind::Use:
    return path("m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0", "currentColor",
                "none");
  case Kind::CopyFrom:
    return path(kDiamond, "none", kCopyColor);
  case Kind::CopyTo:
    return path(kDiamond, kCopyColor, kCopyColor);
  case Kind::Free:
    return path("m-1.2-7h2.4v14h-2.4z", "currentColor", "none");
  case Kind::Fault:
    return path("m0-7l7 13h-14z", kFaultColor, "currentColor");
  }
}

void Canvas::paragraph(StringRef words, StringRef attributes) {
  auto length = static_cast<size_t>((width - 2 * kMargin) / kCharacterWidth);
  while (!words.empty()) {
    size_t end = words.size();
    // It breaks between figures if it can, and else between words.
    if (countUtf16Units(words) > length) {
      end = words.take_front(length).rfind(" · ");
      if (end == StringRef::npos)
        end = std::min(words.rfind(' ', length + 1), words.size());
    }
    y += kLineHeight;
    text(kMargin, y - 4, words.take_front(end), attributes);
    words = words.drop_front(end).ltrim();
    words.consume_front("· ");
  }
}

void Canvas::link(size_t offset, StringRef tooltip, function_ref<void()> draw,
                  StringRef attributes) {
  LineColumn place = document.getPosition(offset);
  out << formatv(
      R"(<g data-line="{0}" data-character="{1}"{2}><title>{3}</title>)",
      place.line, place.column, attributes, escape(tooltip));
  draw();
  out << "</g>\n";
}

void Canvas::link(const BufferLife &buffer, const FunctionMemory &memory,
                  function_ref<void()> draw) {
  std::set<size_t> lines = {getLine(document, buffer.offset) - 1};
  for (const BufferEvent &event : buffer.events)
    if (event.kind != Kind::Free || !buffer.isFreedByPass)
      lines.insert(getLine(document, memory, event.moment) - 1);
  link(buffer.offset,
       formatv("{0}: {1}, {2}; line {3}, {4}", buffer.name, buffer.type,
               buffer.size, getLine(document, buffer.offset),
               describeLife(buffer, memory, document))
           .str(),
       draw,
       formatv(R"( data-buffer-lines="{0:$[ ]}")",
               llvm::make_range(lines.begin(), lines.end()))
           .str());
}

std::string Canvas::finish() const {
  return formatv(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:F0}" )"
                 R"(height="{1:F0}" viewBox="0 0 {0:F0} {1:F0}" )"
                 R"(font-family="sans-serif" font-size="12" )"
                 "fill=\"currentColor\">\n{2}</svg>\n",
                 width, y, body);
}
