// Rewrites an op that MLIR cannot read into generic form that it can.
#pragma once

#include "Syntax/SyntaxTree.h"

#include "mlir/IR/Operation.h"

#include <map>

namespace bufferlens {

/// The name of an op that stands in for one that is broken.
inline constexpr llvm::StringLiteral kOpaqueOpName = "unread.op";

/// On such an op, the name of the one that it stands for.
inline constexpr llvm::StringLiteral kWrittenNameAttr = "bufferlens.name";

/// What to call an op in front of the user.
StringRef getWrittenName(Operation *op);

/// How much of an op its stand-in keeps. Each is tried if the one before fails.
enum class Fidelity : uint8_t {
  AsWritten,
  /// Results, successors and regions, with the types that the text suggests.
  GuessedTypes,
  /// Results and regions.
  Regions,
  Results
};

/// Types by the offset of a value's definition, and its number in that group.
using LearntTypes = std::map<std::pair<size_t, unsigned>, std::string>;

/// What an op's definition adds to the guesses.
struct KnownTypes {
  /// Empty, or one for each result, which may be empty.
  std::vector<std::string> results;
  /// The stand-in's attribute dictionary, if it has one.
  std::string attributes;
};

using RegionPatcher = function_ref<void(const RegionSyntax &)>;

/// Adds the edits that make `statement` an op called `name`. Names of values
/// stay where they are, and `patchRegion` adds the edits of each region. It has
/// no operands, since their types are not known before parsing.
void addOpaqueForm(StringRef text, const Statement &statement, StringRef name,
                   Fidelity fidelity, const LearntTypes &learnt,
                   const KnownTypes &known, RegionPatcher patchRegion,
                   TextEdits &edits);

} // namespace bufferlens
