// What an editor draws on a text: folds and colours. Neither needs a parse.
#pragma once

#include "Syntax/Outline.h"

namespace bufferlens {

struct Fold {
  enum Kind : uint8_t { Braces, Comments, Split };
  Kind kind = Braces;
  /// For braces, from '{' to '}'.
  Span span;
};

std::vector<Fold> findFolds(const Outline &outline);

struct Colouring {
  enum Kind : uint8_t { Op, Symbol, Value, Argument, Block, Type, Attribute };
  Span span;
  Kind kind = Op;
  bool isDefinition = false;
};

/// In order, for the items that touch `range`.
std::vector<Colouring> findColourings(const Outline &outline, Span range);

} // namespace bufferlens
