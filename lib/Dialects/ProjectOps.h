// What a project's TableGen files say of the ops that one unit uses.
#pragma once

#include "Support/Finding.h"
#include "Syntax/Lexer.h"
#include "TableGen/OpDefinition.h"

#include <map>
#include <set>

namespace bufferlens {

struct ProjectOps {
  /// As `UnitSource` holds them.
  static ProjectOps decode(StringRef encoded);
  std::string encode() const;

  std::map<std::string, OpDefinition, std::less<>> definitions;
  /// For a name that is not defined, the nearest that are.
  std::map<std::string, std::vector<std::string>, std::less<>> nearNames;

  BUFFERLENS_FIELDS(ProjectOps, definitions, nearNames)
};

/// The names with a dialect that seem to begin an op, without reading the ops.
std::set<StringRef> findOpNames(StringRef text);

/// Those few of `known` that `name` is most likely a misspelling of.
std::vector<std::string> findNearNames(StringRef name,
                                       ArrayRef<StringRef> known);

/// The error for an op that its dialect lacks. It suggests the `near` names,
/// and has a fix if there is just one and the error has no excuse.
Finding reportMissingOp(const Token &name, ArrayRef<std::string> near,
                        Excuse excuse = Excuse::None);

} // namespace bufferlens
