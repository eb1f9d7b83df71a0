// The top level of the syntax tree: a file as a flat list of items, such as
// functions and aliases. Only this level is kept, and repaired after each edit;
// `SyntaxTree` reads what is inside an item when that is asked for.
#pragma once

#include "Support/Text.h"

namespace bufferlens {

/// Regions nested deeper than this are refused.
inline constexpr unsigned kMaxNesting = 1000;

/// Items tile the file: each has the comments before it and the rest of its
/// last line. Spans count from `offset`, so that an edit only moves that.
struct Item {
  enum Kind : uint8_t {
    Op,
    Alias,
    Resources,
    /// A module's head, up to its '{'. Its members are items of their own.
    Open,
    Close,
    /// `// -----`, or the banner before each part of a pass manager's dump.
    Split,
    /// The comments after the last item.
    End
  };

  Span getSpan() const { return {offset, offset + size}; }
  Span locate(Span inside) const { return inside.shifted(offset); }
  StringRef read(Span inside, StringRef text) const {
    return locate(inside).of(text);
  }

  Kind kind = End;
  bool isFunction = false;
  bool hasResults = false;
  bool mentionsTensor = false;
  /// It has a reference such as `@module::@member`.
  bool hasNestedReference = false;
  bool isBalanced = true;
  bool isTooDeep = false;
  /// The number of modules that are open after it.
  unsigned depth = 0;
  size_t offset = 0;
  size_t size = 0;
  /// The furthest that the parser looked to decide about it.
  size_t horizon = 0;
  /// From the first token to the last.
  Span code;
  Span opName;
  /// An alias with its sigil, a symbol without, or a dump's pass.
  Span name;
  /// The token that holds a symbol's `name`, with its '@' and quotes.
  Span symbol;
  /// The '{' of an `Open` item.
  size_t brace = 0;
  /// What callers need not see of a function: its body.
  Span body;
  /// One mention of each alias before, inside and after the body.
  std::vector<Span> aliases;
  /// One mention of each symbol, without its '@'.
  std::vector<Span> symbols;
  std::vector<Span> largeConstants;
  /// RUN lines, and comments that speak to Bufferlens or of expected errors.
  std::vector<Span> directives;
  uint64_t hash = 0;
  /// The hash of `code` without `body`.
  uint64_t headHash = 0;

  bool operator==(const Item &) const = default;
};

std::vector<Item> scanItems(StringRef text);

/// The items of a text that was put together from those of a file. `unit` is
/// known to begin and end with an item, whatever braces it lacks.
std::vector<Item> scanItemsAround(StringRef text, Span unit);

/// Brings `items` up to date after `replaced` became `newSize` bytes of `text`.
/// It reads only the items that the edit may have changed.
void rescanItems(std::vector<Item> &items, StringRef text, Span replaced,
                 size_t newSize);

} // namespace bufferlens
