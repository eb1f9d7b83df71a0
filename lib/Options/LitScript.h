// Puts together the commands of a lit test, as lit does before it runs them.
//
//   // DEFINE: %{passes} = --cse
//   // RUN: mlir-opt %s %{passes}    gives    mlir-opt %s --cse
//
// What lit's configuration defines is not known, since that is a program. Such
// substitutions stay as they are, and so do paths.
#pragma once

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace bufferlens {

struct LitScript {
  std::vector<std::string> commands;
  /// It has `XFAIL: *`.
  bool alwaysFails = false;
};

LitScript readLitScript(ArrayRef<StringRef> runComments);

/// The first `%name` or `%{name}` in `text`; empty if there is none.
StringRef findSubstitution(StringRef text);

/// Whether it starts with `%s`, `%S`, `%p` or `%t`.
bool startsWithPath(StringRef word);

/// Expands `%s`, `%S`, `%p` and `%%` for the test at `path`, which may be
/// empty. Returns the first substitution that is left, if any.
std::string expandPaths(std::string &text, StringRef path);

} // namespace bufferlens
