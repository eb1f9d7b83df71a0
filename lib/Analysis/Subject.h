// The IR that analyses and rules look at.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

#include "mlir/IR/Operation.h"

#include <functional>
#include <set>

namespace bufferlens {

/// Who is expected to free buffers.
enum class Deallocation : uint8_t { Auto, Manual, Pipeline };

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
  std::set<std::string, std::less<>> disabledRules;

  BUFFERLENS_FIELDS(CheckOptions, deallocation, oneShot, disabledRules)
};

/// A string attribute on a function whose body was left out: what
/// `encodeSummary` gave for it. Such a function is no external declaration.
inline constexpr llvm::StringLiteral kSummaryAttr = "bufferlens.summary";
/// The summary of a function that could not be analysed: it may do anything.
inline constexpr llvm::StringLiteral kUnknownSummary = "?";

/// Every registered op here passes its own verifier, unless a rule `explains`
/// it. What did not parse or verify, or is of an unknown dialect, is an
/// unregistered op with the operands, results, successors and regions that its
/// text names. Any op can be one, a function or a terminator too. Inside one,
/// a use may come before its definition, and a terminator may lack the parent
/// that it expects.
struct Subject {
  /// A module holding `ops` and the symbols that they refer to.
  Operation *root = nullptr;
  /// The ops to report on, with all that they hold. They share a block.
  SmallVector<Operation *> ops;
  CheckOptions options;
  /// The user's name for a value, such as `%r#1`.
  std::function<std::string(Value)> getName;
};

} // namespace bufferlens
