// Allocations, copies and peak of the functions in a log, as they are written.
#pragma once

#include "Engine/MemoryTask.h"

namespace bufferlens {

struct Figures {
  /// Such as "3 (+1)", against the figures before, if there are any.
  std::string describeAllocations(const std::optional<Figures> &before) const;
  std::string describeCopies(const std::optional<Figures> &before) const;
  /// Such as "1 KiB (was 2 KiB)" or "unknown".
  std::string describePeak(const std::optional<Figures> &before) const;

  size_t allocations = 0;
  size_t copies = 0;
  /// That of the largest function.
  MemoryAmount peak;
  /// Tensors, lowered code or unknown ops hold memory that is not counted.
  bool isPeakUnknown = false;
};

/// Dropping it cancels its jobs.
class DumpFigures {
public:
  /// The check must be complete, and outlive this.
  explicit DumpFigures(const DocumentCheck &check) : check(check) {}

  /// It may call back at once.
  void measure(ArrayRef<Span> functions, std::function<void()> onDone);
  /// Of functions that are measured.
  Figures addUp(ArrayRef<Span> functions) const;

private:
  const CachedReport *getKey(Span function) const;

  const DocumentCheck &check;
  /// Most passes leave most functions alone, and equal units share a report.
  /// The figures of a unit's functions go by their offset in it.
  std::map<const CachedReport *, std::map<size_t, Figures>> byReport;
  std::vector<Handle> jobs;
  size_t numAwaited = 0;
};

} // namespace bufferlens
