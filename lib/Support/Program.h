// How the library, which starts no process, has its caller run a program.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Support/Error.h"

#include <string>

namespace bufferlens {

struct ProgramResult {
  int exitCode = 0;
  /// What it wrote to stdout and to stderr.
  std::string output;
  std::string log;
};

/// Runs a command with `input` on its stdin. Fails if it does not exit.
using RunProgram = function_ref<llvm::Expected<ProgramResult>(
    ArrayRef<std::string> command, StringRef input)>;

} // namespace bufferlens
