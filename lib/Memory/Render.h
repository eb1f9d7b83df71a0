// The memory of functions as text, JSON and SVG. Their offsets are in the
// document.
#pragma once

#include "Memory/FunctionMemory.h"
#include "Support/LineHint.h"
#include "Syntax/Document.h"

namespace bufferlens {

/// What is live at the peak comes first. A long list is cut to its largest and
/// its faulty buffers, unless `listsAll`.
std::string renderText(ArrayRef<FunctionMemory> functions,
                       const Document &document, bool listsAll);

nlohmann::ordered_json renderJson(ArrayRef<FunctionMemory> functions,
                                  const Document &document);

inline constexpr unsigned kDefaultSvgWidth = 720;

/// One picture, with the functions below each other. It is laid out for a width
/// in pixels, since scaling it would scale its text too.
std::string renderSvg(ArrayRef<FunctionMemory> functions,
                      const Document &document,
                      unsigned width = kDefaultSvgWidth);

/// Hints on the size of each allocation, and on what each op frees.
std::vector<LineHint> renderHints(const FunctionMemory &memory,
                                  const Document &document, bool sizes,
                                  bool frees);

/// Markdown paragraphs.
std::string renderHover(const ValueMemory &value, const Document &document);

/// Such as "last used on line 9, freed on line 12".
std::string describeLife(const BufferLife &buffer, const FunctionMemory &memory,
                         const Document &document);

/// Counted from 1.
size_t getLine(const Document &document, size_t offset);
size_t getLine(const Document &document, const FunctionMemory &memory,
               size_t moment);

} // namespace bufferlens
