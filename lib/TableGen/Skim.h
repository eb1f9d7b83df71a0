// A glance at a TableGen file, far cheaper than parsing it with
// all that it includes. It tells which files are worth parsing.
#pragma once

#include "Support/LLVM.h"

#include <vector>

namespace bufferlens {

/// A `class`, `multiclass`, `def` or `defm`.
struct Declaration {
  bool isClass = false;
  StringRef name;
  SmallVector<StringRef, 2> parents;
  /// The names among the arguments of its parents.
  SmallVector<StringRef, 2> arguments;
  /// The strings among these. One of an op's is its mnemonic.
  SmallVector<StringRef, 1> strings;
  /// The string after `let name =`.
  StringRef nameField;
};

/// Refers to the text.
struct SkimmedFile {
  std::vector<StringRef> includes;
  std::vector<Declaration> declarations;
};

SkimmedFile skimTableGen(StringRef text);

} // namespace bufferlens
