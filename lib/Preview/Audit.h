// Counts the buffer traffic in each state of the IR, and finds the memory
// errors that a pass has put there.
#pragma once

#include "Preview/Names.h"

#include <map>
#include <set>

namespace bufferlens {

/// Counts ops, not how often they run.
Counts countBufferOps(ArrayRef<Operation *> ops);

/// The uses after free, double frees and invalid frees in a module.
size_t countFaults(ModuleOp module);

/// Tells the errors that a pass has made from those that it was given.
class FaultHistory {
public:
  FaultHistory(Provenance &provenance, const Names &names)
      : provenance(provenance), names(names) {}

  /// The errors in `ops` that no earlier call met. They name no pass.
  std::vector<Fault> findNew(Operation *root, ArrayRef<Operation *> ops);

private:
  /// A rule, and a function as `Identity` numbers it.
  using Kind = std::pair<StringRef, unsigned>;

  Provenance &provenance;
  const Names &names;
  /// The source lines that have had each kind of error.
  std::map<Kind, std::set<SourceLine>> known;
  std::map<Kind, size_t> lastCounts;
};

} // namespace bufferlens
