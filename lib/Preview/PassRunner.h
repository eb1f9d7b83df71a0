// Runs passes in this process, and tells of each one as it ends.
#pragma once

#include "Options/Pipeline.h"
#include "Preview/Provenance.h"

namespace bufferlens {

struct PassObserver {
  virtual ~PassObserver() = default;
  virtual void beforePass(StringRef pass) = 0;
  /// The IR has verified. Patterns are known for `canonicalize` alone.
  virtual void afterPass(StringRef pass,
                         std::vector<FiredPattern> patterns) = 0;
};

/// The observer hears of each pass of a registered pipeline. After a failure
/// the IR is in no known state.
llvm::Error runPassCall(const PassCall &call, ModuleOp module,
                        const Provenance &provenance, PassObserver &observer);

/// Says that a pass gave an error, in plainer words where they are known.
llvm::Error createPassError(StringRef pass, SourceLine line, StringRef message);

} // namespace bufferlens
