// Runs the rules on one unit, and fixes what they find.
#pragma once

#include "Parse/ParsedUnit.h"
#include "Rules/Rule.h"
#include "Support/LineHint.h"

#include <map>

namespace bufferlens {

/// Offsets are in the text of the unit's source.
struct UnitReport {
  std::vector<Finding> findings;
  std::vector<LineHint> hints;
  /// A place for each distinct edit that the findings offer.
  std::vector<size_t> fixes;
  /// What callers need to know of each function, by its name.
  std::map<std::string, std::string, std::less<>> summaries;

  BUFFERLENS_FIELDS(UnitReport, findings, hints, fixes, summaries)
};

/// Only the fixes of findings that touch `fixesIn` are validated and get their
/// edits. Each costs a parse, so past a budget the others keep just a title.
UnitReport checkUnit(const ParsedUnit &unit, const CheckOptions &options,
                     Stage stage, std::optional<Span> fixesIn = std::nullopt);

/// The edits that apply the stage's fixes until none is left.
TextEdits fixUnit(const ParsedUnit &unit, const CheckOptions &options,
                  Stage stage, bool withUnsafe);

} // namespace bufferlens
