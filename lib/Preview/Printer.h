// Prints IR in MLIR's layout with the user's names, and maps lines to the
// source.
#pragma once

#include "Preview/Names.h"

namespace bufferlens {

/// Source lines from `first` to `last`, both included.
struct LineRange {
  unsigned first = 0;
  unsigned last = 0;

  bool contains(unsigned line) const { return first <= line && line <= last; }

  BUFFERLENS_FIELDS(LineRange, first, last)
};

/// Prints each state of one input. What is new keeps its name from one state to
/// the next.
class Printer {
public:
  Printer(Provenance &provenance, const Input &input);

  /// The whole module, which must verify. If `only` is given, just those ops,
  /// without the definitions of aliases.
  Printed print(const Input &input, std::optional<ArrayRef<Operation *>> only);

  const Names &getNames() const { return names; }

private:
  class Rendering;

  Provenance &provenance;
  Names names;
  /// From the text of an attribute or a type to its alias.
  llvm::StringMap<std::string> aliases;
  llvm::StringSet<> aliasNames;
};

/// The outermost ops, other than modules, that come from those lines, and the
/// symbols that passes have added from nowhere.
SmallVector<Operation *> findOpsFrom(LineRange lines, Operation *root,
                                     Provenance &provenance);

} // namespace bufferlens
