// An op that has the effects and traits of its TableGen definition.
//
// It counts as registered, so analyses ask it as they ask a plugin's op. But
// its name is not entered in the context, so MLIR's parser never makes one, and
// projects whose ops have the same names can share a context.
#pragma once

#include "TableGen/OpDefinition.h"

#include "mlir/IR/Operation.h"

namespace bufferlens {

struct DeclaredEffects {
  std::vector<Effects> onOperands;
  std::vector<Effects> onResults;
};

/// Whether the definition says all that the op does to memory.
bool hasCredibleEffects(const OpDefinition &definition);

/// Makes one before `standIn`, and gives it the regions of that. `attributes`
/// must differ between ops that compute different things.
Operation *createDeclaredOp(const OpDefinition &definition, Operation *standIn,
                            ValueRange operands, const DeclaredEffects &effects,
                            NamedAttrList attributes);

/// Such an op cannot be printed as the user would write it.
bool isDeclaredOp(Operation *op);

} // namespace bufferlens
