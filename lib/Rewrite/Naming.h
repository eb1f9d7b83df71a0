// The names of values in a rewritten copy of a unit, and new ops spelled with
// them.
#pragma once

#include "Parse/ParsedUnit.h"

#include "mlir/IR/AsmState.h"
#include "llvm/ADT/StringMap.h"

namespace bufferlens {

class Naming {
public:
  /// `mapping` leads from the unit's IR to `copy`.
  Naming(const ParsedUnit &unit, Operation *copy, const IRMapping &mapping);

  /// As a use spells a value of the copy.
  std::string getName(Value value) const;
  /// Whether the text defines the name of this value of the unit twice.
  bool isAmbiguous(Value original) const;
  /// Gives the results of `op`, in the copy, a name that the text does not
  /// have.
  void nameResults(Operation *op, StringRef stem);
  /// Does that for a value of the unit and those that share its name. Returns
  /// the name.
  std::string rename(Value original);

  /// `%name = `, for an op that `nameResults` was given.
  std::string printResults(Operation *op) const;
  /// From the op's name on, with the unit's type aliases.
  std::string print(Operation *op, bool generic);
  std::string print(Type type) const;

private:
  std::string makeName(StringRef stem);
  void setNames(ValueRange group, const std::string &name);
  std::string useAliases(std::string printed) const;

  const ParsedUnit &unit;
  Operation *copy;
  const IRMapping &mapping;
  DenseMap<Value, Value> originals;
  DenseMap<Value, std::string> newNames;
  /// How often each name is defined.
  llvm::StringMap<unsigned> definitions;
  llvm::StringMap<unsigned> nextSuffixes;
  /// For custom and for generic form.
  std::optional<AsmState> printers[2];
};

} // namespace bufferlens
