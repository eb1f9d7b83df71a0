// Proves edits of a text before they are handed out.
#pragma once

#include "Parse/ParsedUnit.h"
#include "Rewrite/Rewrite.h"

namespace bufferlens {

struct EditedUnit {
  TextEdits edits;
  /// Null if the edits were refused.
  std::unique_ptr<ParsedUnit> unit;

  explicit operator bool() const { return unit != nullptr; }
};

/// Edits the unit's text so that it parses, has no new error, and equals the
/// rewritten IR.
EditedUnit rewriteText(const ParsedUnit &unit, const Rewrite &rewrite);

/// For edits that mend an error, and so have no IR to be compared with: the
/// result must have fewer errors.
EditedUnit repairText(const ParsedUnit &unit, TextEdits edits);

} // namespace bufferlens
