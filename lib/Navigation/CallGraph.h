// Which functions of a split refer to which, read from its text alone. Any
// reference counts as a call, so the calls of unknown dialects do too.
#pragma once

#include "Navigation/SymbolTree.h"

#include "llvm/ADT/MapVector.h"

namespace bufferlens {

class CallGraph {
public:
  /// The functions at the other end of some calls, each with the references.
  using Calls = llvm::MapVector<const SymbolNode *, std::vector<Span>>;

  /// Of the split that holds `offset`.
  CallGraph(const Outline &outline, size_t offset);

  /// The function that is named at `offset`, or else holds it. May be null.
  const SymbolNode *findFunction(size_t offset) const;
  Calls getCallers(const SymbolNode &function) const;
  Calls getCallees(const SymbolNode &function) const;

private:
  const SymbolNode *findEnclosingFunction(size_t offset) const;
  void forEachCall(Span span,
                   function_ref<void(const SymbolNode *caller,
                                     const SymbolNode *callee, Span reference)>
                       visit) const;

  const Outline &outline;
  SymbolNode root;
};

} // namespace bufferlens
