// Counts the buffer traffic in each state of the IR, and finds the memory
// errors that a pass has put there.
#pragma once

#include "Preview/Names.h"

#include <map>
#include <set>

namespace bufferlens {

/// Counts ops, not how often they run.
Counts countBufferOps(ArrayRef<Operation *> ops);

StepMemory measureMemory(Operation *root, ArrayRef<Operation *> ops);

/// The findings of the rules for faults in a module, leaks aside.
size_t countFaults(ModuleOp module);

/// Tells the errors that a pass has made from those that it was given.
class FaultHistory {
public:
  FaultHistory(Provenance &provenance, const Names &names, uint64_t stackLimit)
      : provenance(provenance), names(names), stackLimit(stackLimit) {}

  /// The errors in `ops` that no earlier call met. Leaks are held back,
  /// since a later pass may free them, until they are lowered to LLVM.
  std::vector<Fault> findNew(StringRef pass, Operation *root,
                             ArrayRef<Operation *> ops);
  /// The leaks that are still held back, in functions that have freed
  /// something.
  std::vector<Fault> takeLeaks() { return takeLeaks(/*isLowered=*/false); }

private:
  /// A rule, and a function as `Identity` numbers it.
  using Kind = std::pair<StringRef, unsigned>;

  std::vector<Fault> takeLeaks(bool isLowered);

  Provenance &provenance;
  const Names &names;
  uint64_t stackLimit;
  std::vector<std::pair<Kind, Fault>> leaks;
  /// The functions that have had a dealloc.
  std::set<unsigned> freeing;
  size_t lastLlvmCalls = 0;
  /// The source lines that have had each kind of error.
  std::map<Kind, std::set<SourceLine>> known;
  std::map<Kind, size_t> lastCounts;
};

} // namespace bufferlens
