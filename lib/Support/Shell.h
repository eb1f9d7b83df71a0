// Reads shell commands, without running or expanding anything.
#pragma once

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace bufferlens {

/// One program with its arguments. Files that it writes by `>` are left out.
struct ShellCommand {
  std::vector<std::string> words;
  /// Its input is the output of the command before it.
  bool isPiped = false;
};

/// Takes one word from the front of `rest`, and removes its quotes and escapes.
std::string consumeShellWord(StringRef &rest);

/// At least one, which may have no words.
std::vector<ShellCommand> splitShellCommands(StringRef line);

} // namespace bufferlens
