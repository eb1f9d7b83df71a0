// The symbols that a split defines, read from its text alone.
#pragma once

#include "Syntax/Outline.h"

namespace bufferlens {

struct SymbolNode {
  /// Null if it has no member of that name.
  const SymbolNode *lookUp(StringRef member) const;

  /// Empty for a split, and for a module without a name.
  StringRef name;
  /// The definition of the name, with its '@' or its quotes.
  Span nameSpan;
  Span opName;
  Span span;
  bool isFunction = false;
  std::vector<SymbolNode> members;
  DenseMap<StringRef, unsigned> indices = DenseMap<StringRef, unsigned>();
};

SymbolNode buildSymbolTree(const Outline &outline, const Split &split);

/// The nodes whose text holds `offset`, outermost first.
SmallVector<const SymbolNode *> findEnclosing(const SymbolNode &root,
                                              size_t offset);

} // namespace bufferlens
