// What settings and RUN lines say about how a file is checked.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

#include <set>
#include <string>

namespace bufferlens {

/// Who is expected to free buffers.
enum class Deallocation : uint8_t { Auto, Manual, Pipeline };

/// The release of MLIR that a file is written for.
enum class Release : uint8_t {
  Ours,
  /// That of a project's own `*-opt` program.
  Unknown,
  Other
};

/// One-Shot Bufferize's options, with the values that its pass takes.
struct OneShotOptions {
  bool functionBoundaries = true;
  bool allowReturnAllocsFromLoops = false;
  bool allowUnknownOps = false;
  std::string functionBoundaryLayout = "infer-layout-map";
  std::string unknownTypeLayout = "fully-dynamic-layout-map";
  std::string heuristic = "bottom-up";
  /// Settings or a RUN line say that the file is meant to be bufferized.
  bool requested = false;
  /// RUN lines do something other than bufferize the whole file as it stands.
  bool indirect = false;

  BUFFERLENS_FIELDS(OneShotOptions, functionBoundaries,
                    allowReturnAllocsFromLoops, allowUnknownOps,
                    functionBoundaryLayout, unknownTypeLayout, heuristic,
                    requested, indirect)
};

struct CheckOptions {
  Deallocation deallocation = Deallocation::Auto;
  OneShotOptions oneShot;
  Release release = Release::Ours;
  std::set<std::string, std::less<>> disabledRules;
  /// FileCheck or `--verify-diagnostics` reads the IR, so its text matters.
  bool isTextTested = false;
  /// The bytes that a function may put on the stack.
  uint64_t stackLimit = 1 << 20;
  /// Errors and faults are wanted at once, and the rest can follow.
  bool skipsSlowRules = false;

  BUFFERLENS_FIELDS(CheckOptions, deallocation, oneShot, release, disabledRules,
                    isTextTested, stackLimit, skipsSlowRules)
};

} // namespace bufferlens
