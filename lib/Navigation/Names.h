// Where a name is defined and used.
#pragma once

#include "Parse/ParsedUnit.h"
#include "Syntax/Outline.h"

namespace bufferlens {

/// Spans include the name's sigil or quotes, and no `#1`.
struct NameInfo {
  /// Under the cursor.
  Span token;
  /// Absent if the cursor is on an op, whose results are meant.
  std::optional<Span> definition;
  /// In order, with the definition.
  std::vector<Span> mentions;
  /// Why it cannot get the new name that was asked about; empty if it can.
  std::string objection;

  BUFFERLENS_FIELDS(NameInfo, token, definition, mentions, objection)
};

/// Whether `findGlobalName`, rather than `findLocalName`, knows such a token.
bool isGlobalName(StringRef text, const Token &token);

/// A symbol or an alias. `newName` has no sigil.
std::optional<NameInfo> findGlobalName(const Outline &outline, size_t offset,
                                       bool withMentions,
                                       StringRef newName = "");

struct SymbolNode;
/// What the last of `tokens` names, as the end of a path such as `@a::@b`.
const SymbolNode *resolveSymbol(const SymbolNode &root, ArrayRef<Token> tokens);

/// A value, a block or an op.
std::optional<NameInfo> findLocalName(const ParsedUnit &unit, size_t offset,
                                      StringRef newName = "");

/// The part of a mention that a rename replaces.
Span getBareName(StringRef text, Span mention);

/// Whether a name can follow the first character of `mention`.
bool isValidName(StringRef mention, StringRef name);

} // namespace bufferlens
