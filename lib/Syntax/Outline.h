// How a file's items group into splits, modules and units.
#pragma once

#include "Syntax/Item.h"

#include "llvm/ADT/DenseMap.h"

#include <map>

namespace bufferlens {

inline constexpr unsigned kNone = ~0U;

/// Items by the name that they define, unescaped. More than one is usually an
/// error.
using NameTable = DenseMap<StringRef, SmallVector<unsigned, 1>>;

/// A part of the file that is read on its own.
struct Split {
  /// Without the marker that begins it.
  Span span;
  unsigned firstItem = 0;
  unsigned endItem = 0;
  /// The pass that a dump's banner names; empty after a plain marker.
  Span title;
  NameTable aliases = NameTable();
};

/// A module, or the top level of a split.
struct Scope {
  unsigned split = 0;
  unsigned parent = kNone;
  unsigned openItem = kNone;
  unsigned closeItem = kNone;
  NameTable symbols = NameTable();
};

/// What is parsed, checked and cached as one: a function or another op of a
/// module, a run of aliases, or ops of a module that share values.
struct Unit {
  Span span;
  unsigned firstItem = 0;
  unsigned endItem = 0;
};

/// Refers to the text and the items, so it lasts until the next edit.
class Outline {
public:
  Outline(StringRef text, ArrayRef<Item> items);
  Outline(const Outline &) = delete;

  ArrayRef<Item> getItems(const Unit &unit) const {
    return items.slice(unit.firstItem, unit.endItem - unit.firstItem);
  }
  const Scope &getScope(unsigned item) const { return scopes[scopeOf[item]]; }
  const Split &getSplit(unsigned item) const {
    return splits[getScope(item).split];
  }
  /// The module that an `Open` item begins, or a `Close` item ends.
  const Scope &getInnerScope(unsigned item) const {
    return scopes[innerScopeOf.lookup(item)];
  }
  /// The name that an item defines, unescaped.
  StringRef getName(unsigned item) const;
  unsigned findItem(size_t offset) const;
  /// `kNone` between units.
  unsigned findUnit(size_t offset) const;
  SmallVector<unsigned> findUnits(Span range) const;

  StringRef text;
  ArrayRef<Item> items;
  std::vector<Split> splits;
  std::vector<Scope> scopes;
  std::vector<Unit> units;
  /// By item. A module's `Open` and `Close` belong to the scope around it.
  std::vector<unsigned> scopeOf;
  /// By item; `kNone` for markers and trailing comments.
  std::vector<unsigned> unitOf;

private:
  void buildScopes();
  void buildUnits();

  DenseMap<unsigned, unsigned> innerScopeOf;
  /// By item, for the few names that have escapes.
  std::map<unsigned, std::string> unescapedNames;
};

/// The items that define a name, which is given as it is written.
ArrayRef<unsigned> lookUp(const NameTable &table, StringRef written);

} // namespace bufferlens
