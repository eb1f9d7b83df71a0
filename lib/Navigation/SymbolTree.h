// The symbols that a split defines, read from its text alone.
#pragma once

#include "Syntax/Outline.h"

#include "llvm/ADT/StringMap.h"

namespace bufferlens {

struct SymbolNode {
  /// Null if it has no member of that name.
  const SymbolNode *lookUp(StringRef member) const;

  /// Unescaped. Empty for a split, and for a module without a name.
  std::string name;
  /// The definition of the name, with its '@' or its quotes.
  Span nameSpan;
  Span opName;
  Span span;
  bool isFunction = false;
  std::vector<SymbolNode> members;
  llvm::StringMap<unsigned> indices = llvm::StringMap<unsigned>();
};

SymbolNode buildSymbolTree(const Outline &outline, const Split &split);

/// The nodes whose text holds `offset`, outermost first.
SmallVector<const SymbolNode *> findEnclosing(const SymbolNode &root,
                                              size_t offset);

} // namespace bufferlens
