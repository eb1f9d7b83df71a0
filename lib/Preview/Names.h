// Chooses names for values and blocks: the user's for old ones, unused ones for
// new ones.
#pragma once

#include "Preview/Provenance.h"

#include "llvm/ADT/StringSet.h"

#include <map>

namespace bufferlens {

class Names {
public:
  /// Reserves the names that `root` has in the source.
  Names(Provenance &provenance, Operation *root);

  /// Names the values for which `isPrinted` holds. A value loses its name only
  /// if a pass moved it to where that name means something else.
  void assign(Operation *root, function_ref<bool(Value)> isPrinted);

  /// As in a use: `%r#1`.
  std::string getUse(Value value) const;
  /// As before an op's `=`: `%a, %r:2`.
  std::string getResultList(Operation *op) const;

  /// The label of each block, without the caret.
  SmallVector<std::string> chooseLabels(Region &region) const;

private:
  class Assigner;
  /// All names that one function has had.
  struct Reserved {
    llvm::StringSet<> names;
    llvm::StringMap<unsigned> nextSuffixes;
  };

  void reserve(unsigned function, StringRef name);
  std::string reserveLike(unsigned function, StringRef wanted);

  Provenance &provenance;
  std::map<unsigned, Reserved> functions;
  llvm::StringSet<> allNames;
};

} // namespace bufferlens
