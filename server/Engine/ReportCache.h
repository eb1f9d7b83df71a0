// Keeps the reports of units, finished or not, from one version to the next.
#pragma once

#include "Check/UnitCheck.h"
#include "Process/WorkerPool.h"

#include <unordered_map>

namespace bufferlens {

/// Its job is cancelled when the last check that wants it is gone.
struct CachedReport {
  /// Covers all that the report depends on.
  uint64_t key = 0;
  /// Where the unit began in the source that was checked.
  size_t sourceBegin = 0;
  std::optional<Outcome<UnitReport>> outcome;
  Handle job;
  std::vector<std::function<void()>> waiters;
};

/// Reports are filed under the hash of their unit's plan. Their keys also need
/// the callees' summaries, which are known only later.
class ReportCache {
public:
  /// A report without `job` and `outcome` is new, and the caller must start it.
  std::shared_ptr<CachedReport> get(uint64_t planHash, uint64_t key) {
    auto &reports = byPlan[planHash];
    for (const std::shared_ptr<CachedReport> &report : reports)
      if (report->key == key)
        return report;
    return reports.emplace_back(
        std::make_shared<CachedReport>(CachedReport{key}));
  }

  void keepOnly(function_ref<bool(uint64_t planHash)> isWanted) {
    std::erase_if(byPlan, [&](auto &entry) { return !isWanted(entry.first); });
  }

  /// Drops the reports that no check holds.
  void dropUnused() {
    for (auto &[planHash, reports] : byPlan)
      llvm::erase_if(reports, [](auto &r) { return r.use_count() == 1; });
  }

private:
  std::unordered_map<uint64_t, SmallVector<std::shared_ptr<CachedReport>, 1>>
      byPlan;
};

} // namespace bufferlens
