// Runs another program, from a worker.
#pragma once

#include "Support/Program.h"

namespace bufferlens {

/// Waits for the program, which gets an argument list, not a shell. It and all
/// that it starts die with this process, or after `seconds`, if not 0.
llvm::Expected<ProgramResult> runSubprocess(ArrayRef<std::string> command,
                                            StringRef input, bool mayWrite,
                                            unsigned seconds = 0);

/// What `print` writes to `llvm::outs()`.
std::string captureStdout(function_ref<void()> print);

} // namespace bufferlens
