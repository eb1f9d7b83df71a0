// Converts to and from bytecode in a worker.
#pragma once

#include "Process/Worker.h"

namespace bufferlens {

struct BytecodeJob {
  static constexpr llvm::StringLiteral kName = "bytecode";
  enum Direction : uint8_t { ToText, ToTextWithLocations, ToBytecode };

  struct Result {
    std::string output;
    std::optional<std::string> error;

    BUFFERLENS_FIELDS(Result, output, error)
  };

  Result run(Worker &worker) const;

  Direction direction = ToText;
  std::string input;
  /// The file's name, for the locations in new bytecode.
  std::string name;

  BUFFERLENS_FIELDS(BytecodeJob, direction, input, name)
};

} // namespace bufferlens
