// Completes pass names and their options in a RUN line.
#pragma once

#include "Navigation/Completion.h"

namespace bufferlens {

/// What is being typed in the arguments of an `*-opt` program.
struct PassCursor {
  /// Where the text begins that a label replaces.
  size_t start = 0;
  /// If one of its options is being typed, rather than a pass.
  std::string pass;
  /// If its value is.
  std::string option;

  BUFFERLENS_FIELDS(PassCursor, start, pass, option)
};

/// Absent unless `offset` is at such a place in a RUN or DEFINE line.
std::optional<PassCursor> findPassCursor(StringRef text, size_t offset);

/// The registered passes and pipelines. It resets LLVM's command line.
std::vector<Completion> listPasses();

/// Prints the options of a pass to stdout, the only way in which MLIR tells.
void printPassHelp(StringRef pass);

/// The options in such a help text or, if `option` is given, its values.
std::vector<Completion> readPassOptions(StringRef help, StringRef option);

} // namespace bufferlens
