// The IR that analyses and rules look at.
#pragma once

#include "Options/CheckOptions.h"

#include "mlir/IR/Operation.h"

#include <functional>

namespace bufferlens {

/// A string attribute on a function whose body was left out: what
/// `encodeSummary` gave for it. Such a function is no external declaration.
inline constexpr llvm::StringLiteral kSummaryAttr = "bufferlens.summary";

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
  /// An op's name as it is written, with any quotes; empty if it is not.
  std::function<StringRef(Operation *)> getSpelling;
  /// The text has an error, or an op that is plainly half typed. Any value may
  /// yet get another use.
  bool isUnfinished = false;
};

} // namespace bufferlens
