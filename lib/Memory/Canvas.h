// The shapes and text of the memory view, as SVG that a strict content policy
// allows: no script and no style, only presentation attributes.
#pragma once

#include "Memory/FunctionMemory.h"
#include "Syntax/Document.h"

namespace bufferlens {

// These stand out on light and dark backgrounds alike.
inline constexpr llvm::StringLiteral kLiveColor = "#4c8fdd",
                                     kIdleColor = "#dd9a2b",
                                     kFaultColor = "#e5484d",
                                     kCopyColor = "#b060e0",
                                     kBorrowedColor = "#8a8f98";

inline constexpr double kMargin = 8, kLineHeight = 18;
/// Of a character of a name, and on average of one of other text.
inline constexpr double kCharacterWidth = 6.7;

/// The end of a name that is too wide, since that tells it from its siblings:
/// "%…layer_12_query".
std::string fitName(StringRef name, double width);

class Canvas {
public:
  Canvas(const Document &document, double width)
      : document(document), width(width) {}

  void rect(double x, double top, double length, double height, StringRef fill,
            double opacity, StringRef attributes = "");
  void text(double x, double baseline, StringRef words,
            const Twine &attributes = "");
  /// In a monospace font, and cut to `room`.
  void name(double x, double baseline, StringRef name, double room,
            StringRef attributes = "");
  /// The symbol of an event, around a point.
  void mark(BufferEvent::Kind kind, double x, double middle);
  /// Takes as many lines as it needs.
  void paragraph(StringRef words, StringRef attributes = "");
  /// What `draw` adds leads to a place in the source, and has a tooltip.
  void link(size_t offset, StringRef tooltip, function_ref<void()> draw,
            StringRef attributes = "");
  /// The same for a buffer, with the lines of all the ops that touch it.
  void link(const BufferLife &buffer, const FunctionMemory &memory,
            function_ref<void()> draw);

  /// The whole picture.
  std::string finish() const;

  const Document &document;
  const double width;
  /// The top of what is drawn next.
  double y = 0;

private:
  std::string body;

public:
  llvm::raw_string_ostream out{body};
};

} // namespace bufferlens
