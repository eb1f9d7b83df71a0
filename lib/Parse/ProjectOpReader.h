// Brings what TableGen files say of a project's ops into a unit's parse.
//
// MLIR still reads such an op as a stand-in, so a mistake in reading its format
// cannot spread. The definition takes part at three moments:
//
//   1. Before parsing, `read` matches the text against the format. That finds
//      syntax errors, and gives the stand-in its real types.
//   2. Before verifying, `check` compares those types with the values', and
//      applies the traits.
//   3. After verifying, `declare` replaces the stand-in by an op with effects.
//      Verifiers thus excuse all that an op without its C++ might explain.
#pragma once

#include "Dialects/OpReading.h"
#include "Dialects/ProjectOps.h"
#include "Parse/OpaqueForm.h"
#include "Parse/SourceMap.h"

namespace bufferlens {

/// Marks an op that the project defines. It holds whether the types of its
/// results are known, rather than guessed.
inline constexpr llvm::StringLiteral kDefinedAttr = "bufferlens.defined";

/// The written type of each operand and then each result, or `unit`. MLIR
/// parses them as part of the stand-in, with the unit's aliases.
inline constexpr llvm::StringLiteral kTypesAttr = "bufferlens.types";

/// Ops are identified by the offset of their name.
class ProjectOpReader {
public:
  ProjectOpReader(MLIRContext &context, StringRef text, StringRef encodedOps)
      : context(context), text(text), ops(ProjectOps::decode(encodedOps)) {}

  bool defines(const Token &name) const {
    return ops.definitions.contains(name.getName());
  }
  /// Whether it is near the name of one that it defines.
  bool isTypo(const Token &name) const {
    auto near = ops.nearNames.find(name.getName());
    return near != ops.nearNames.end() && !near->second.empty();
  }
  /// Whether the op has no region, whatever its braces look like.
  bool holdsNoOps(const Statement &statement) const;
  /// Returns the error of an op that it defines, if there is one.
  std::optional<Finding> read(const Statement &statement);
  /// Whether its text was found to fit its format.
  bool fits(size_t name) const { return readings.contains(name); }
  KnownTypes getKnownTypes(size_t name) const;
  /// The ops of the project, and of loaded dialects, that a name may stand for.
  std::vector<std::string> suggest(StringRef name) const;

  /// `isPatched` tells whether an op is a stand-in.
  std::vector<Finding> check(Operation *root, const SourceMap &map,
                             function_ref<bool(size_t)> isPatched);
  void declare(Operation *root, SourceMap &map) const;

private:
  class Checker;
  struct Plan;
  const OpDefinition *findDefinition(Operation *op, const SourceMap &map) const;
  const OpReading *findReading(size_t name) const;
  /// Null if the name is not defined.
  static Value findOperand(const SourceMap &map,
                           const OpReading::Value &operand);
  std::optional<Plan> plan(Operation *op, const SourceMap &map) const;

  MLIRContext &context;
  StringRef text;
  ProjectOps ops;
  std::map<const OpDefinition *, std::optional<FormatElement>> formats;
  std::map<size_t, OpReading> readings;
  /// Ops that have an error, and so stay opaque.
  DenseSet<size_t> faulty;
};

} // namespace bufferlens
