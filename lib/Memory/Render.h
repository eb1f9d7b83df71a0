// The memory of functions as text, JSON and SVG. Their offsets are in the
// document.
#pragma once

#include "Memory/FunctionMemory.h"
#include "Support/LineHint.h"
#include "Syntax/Document.h"

namespace bufferlens {

std::string renderText(ArrayRef<FunctionMemory> functions,
                       const Document &document);

nlohmann::ordered_json renderJson(ArrayRef<FunctionMemory> functions,
                                  const Document &document);

/// One picture, with the functions below each other.
std::string renderSvg(ArrayRef<FunctionMemory> functions,
                      const Document &document);

/// Hints on the size of each allocation, and on what each op frees.
std::vector<LineHint> renderHints(const FunctionMemory &memory,
                                  const Document &document, bool sizes,
                                  bool frees);

/// Markdown paragraphs.
std::string renderHover(const ValueMemory &value, const Document &document);

/// Such as "last used on line 9, freed on line 12".
std::string describeLife(const BufferLife &buffer, const FunctionMemory &memory,
                         const Document &document);

} // namespace bufferlens
