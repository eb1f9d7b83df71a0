// The arguments with which `mlir-opt` does to a file what a preview does.
#pragma once

#include "Options/Pipeline.h"

namespace bufferlens {

struct OptCommand {
  /// Without the program, the input and the user's own plugins.
  std::vector<std::string> getArguments() const;

  Pipeline pipeline;
  /// Any of the passes may come from a plugin of the user's.
  bool hasPassPlugins = false;
  bool hasSplits = false;
  /// Empty for `// -----`.
  std::string splitMarker;
  bool hasUnknownDialects = false;
};

} // namespace bufferlens
