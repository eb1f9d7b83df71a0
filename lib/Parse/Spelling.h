// Turns what MLIR prints into text with the user's names. MLIR's printer cannot
// be told what to call a value, so fixes, previews and hover all let it print,
// and then replace its names token by token:
//
//   %5 = arith.addf %3#1, %arg0 : f32   ->   %sum = arith.addf %r#1, %x : f32
#pragma once

#include "Syntax/Lexer.h"

#include "mlir/IR/AsmState.h"

namespace bufferlens {

/// `%name` or `%name:size`, without the sign.
struct NameGroup {
  std::string name;
  unsigned size = 1;
};

/// As in a use of the value at `index` of the group: `%r#1`.
std::string spellUse(const NameGroup &group, unsigned index);
/// As before an op's `=`: `%a, %r:2`.
std::string spellResults(ArrayRef<NameGroup> groups);

/// How the printer with that state writes a use of a value or a block.
template <typename T>
std::string getSpelling(T &&used, AsmState &state) {
  std::string spelling;
  llvm::raw_string_ostream os(spelling);
  used.printAsOperand(os, state);
  return spelling;
}

/// A printed op from its name on.
StringRef dropResults(StringRef printed);

/// Visits each `%value`, `^block`, `#alias` and `!alias`.
void forEachName(StringRef printed, function_ref<void(const Token &)> visit);

/// Replaces each of those for which `getName` gives a name that is not empty.
std::string replaceNames(StringRef printed,
                         function_ref<std::string(const Token &)> getName);

} // namespace bufferlens
