// Runs the rules on one unit, and fixes what they find.
#pragma once

#include "Buffers/LiveBytes.h"
#include "Parse/ParsedUnit.h"
#include "Rules/Rule.h"
#include "Support/LineHint.h"

#include <map>

namespace bufferlens {

/// What the safe fix of `excess-memory` would do for a function.
struct PlannedSavings {
  size_t function = 0;
  int64_t allocationsSaved = 0;
  int64_t copiesSaved = 0;
  MemoryAmount peakAfter;

  BUFFERLENS_FIELDS(PlannedSavings, function, allocationsSaved, copiesSaved,
                    peakAfter)
};

/// Offsets are in the text of the unit's source.
struct UnitReport {
  std::vector<Finding> findings;
  std::vector<LineHint> hints;
  /// A place for each distinct edit that the findings offer. A fix that sums
  /// up others stands for them.
  std::vector<size_t> fixes;
  std::vector<PlannedSavings> savings;
  /// What callers need to know of each function, by its name.
  std::map<std::string, std::string, std::less<>> summaries;

  BUFFERLENS_FIELDS(UnitReport, findings, hints, fixes, savings, summaries)
};

/// Only the fixes of findings that touch `fixesIn` are validated and get their
/// edits. Each costs a parse, so past a budget the others keep just a title.
UnitReport checkUnit(const ParsedUnit &unit, const CheckOptions &options,
                     Stage stage, std::optional<Span> fixesIn = std::nullopt);

/// The edits that apply the stage's fixes until none is left.
TextEdits fixUnit(const ParsedUnit &unit, const CheckOptions &options,
                  Stage stage, bool withUnsafe);

/// The edits that put its static buffers into arenas; none if no two can go.
TextEdits packUnit(const ParsedUnit &unit);

} // namespace bufferlens
