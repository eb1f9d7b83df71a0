// Keeps the results of jobs on a document's units from one version to the next.
//
// An entry is filed under the hash of its unit's plan, which is known as soon
// as the text is, so an edit drops the entries of the units that it changed at
// once. Its key covers the rest, such as the callees' summaries, which are
// known only later. Failures are kept too, since they cost the most.
#pragma once

#include "Process/WorkerPool.h"

#include <unordered_map>

namespace bufferlens {

/// Its job is cancelled when the last check that wants it is gone.
struct CacheEntry {
  virtual ~CacheEntry() = default;
  virtual bool isFinished() const = 0;

  StringRef jobName;
  uint64_t key = 0;
  /// Where the unit began in the source that the job was given.
  size_t sourceBegin = 0;
  Handle job;
  std::vector<std::function<void()>> waiters;
};

template <typename Job>
struct Cached final : CacheEntry {
  bool isFinished() const override { return outcome.has_value(); }

  std::optional<Outcome<typename Job::Result>> outcome;
};

class UnitCache {
public:
  /// An entry without `job` and `outcome` is new, and the caller must fill it.
  template <typename Job>
  std::shared_ptr<Cached<Job>> get(uint64_t planHash, uint64_t key) {
    Entries &entries = byPlan[planHash];
    for (const std::shared_ptr<CacheEntry> &entry : entries)
      if (entry->key == key && entry->jobName == Job::kName)
        return std::static_pointer_cast<Cached<Job>>(entry);
    auto added = std::make_shared<Cached<Job>>();
    added->jobName = Job::kName;
    added->key = key;
    entries.push_back(added);
    return added;
  }

  void keepOnly(function_ref<bool(uint64_t planHash)> isWanted) {
    std::erase_if(byPlan, [&](auto &entry) { return !isWanted(entry.first); });
  }

  /// Drops the entries that nobody holds, but for each unit's latest results.
  void dropUnused() {
    for (auto &[planHash, entries] : byPlan) {
      unsigned numSpare = 0;
      for (std::shared_ptr<CacheEntry> &entry : llvm::reverse(entries))
        if (entry.use_count() == 1 &&
            (!entry->isFinished() || ++numSpare > kMaxSpareResults))
          entry.reset();
      llvm::erase(entries, nullptr);
    }
  }

private:
  using Entries = SmallVector<std::shared_ptr<CacheEntry>, 1>;
  /// A unit's memory as written and as bufferized, which no check holds.
  static constexpr unsigned kMaxSpareResults = 2;

  std::unordered_map<uint64_t, Entries> byPlan;
};

} // namespace bufferlens
