// The flags that bring in a project's own dialects and passes.
#pragma once

#include "Cli/Command.h"

namespace bufferlens {

/// Every command takes these. They have `mlir-opt`'s names.
class ProjectFlags {
public:
  /// Loads what they name. On failure it has printed why.
  LogicalResult apply(DialectRegistry &registry,
                      nlohmann::json &overrides) const;

private:
  template <typename Flag>
  static Flag make(StringRef name, StringRef description) {
    return Flag(name, llvm::cl::desc(description), llvm::cl::value_desc("path"),
                llvm::cl::sub(llvm::cl::SubCommand::getAll()),
                llvm::cl::cat(getFlagCategory()));
  }
  using Path = llvm::cl::opt<std::string>;
  using Paths = llvm::cl::list<std::string>;

  Paths dialectPlugins =
      make<Paths>("load-dialect-plugin", "Load the dialects of a library");
  Paths passPlugins =
      make<Paths>("load-pass-plugin", "Load the passes of a library");
  Paths irdlFiles = make<Paths>("irdl-file", "Load dialects defined in IRDL");
  Path optPath = make<Path>("opt", "Run previews in this *-opt program");
};

} // namespace bufferlens
