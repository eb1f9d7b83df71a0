// Reads the TableGen files of one project, or MLIR's own, in workers: each
// dialect when it is first asked for.
#pragma once

#include "Process/WorkerPool.h"
#include "TableGen/Index.h"
#include "TableGen/OpDefinition.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Chrono.h"

#include <set>

namespace bufferlens {

struct LoadedDialect {
  /// A file with ops of it that could not be read.
  struct Failure {
    /// As TableGen gives it, with a file and a line.
    std::string reason;
    std::vector<std::string> mnemonics;
  };

  /// The failure that the op seems to be lost to, or null.
  const Failure *findFailure(StringRef op) const;

  std::map<std::string, OpDefinition, std::less<>> ops;
  /// By file.
  std::map<std::string, Failure> failures;
  /// Also those of ops that an `#ifdef` hides, which are no typos.
  llvm::StringSet<> mnemonics;
};

class DialectLoader {
public:
  using Names = std::set<std::string>;

  DialectLoader(WorkerPool &pool, TableGenSearch search)
      : pool(pool), search(std::move(search)) {}
  DialectLoader(const DialectLoader &) = delete;

  /// Starts on the dialects that are new; true if it is done with all. With no
  /// names, it only looks for the files.
  bool load(const Names &names);
  /// Calls `then` from the loop, once `load` would be true.
  [[nodiscard]] Handle whenLoaded(Names names, std::function<void()> then);

  /// Null unless it is loaded, and some file defines it.
  const LoadedDialect *find(StringRef dialect) const;
  const OpDefinition *findOp(StringRef name) const;
  /// Those that the files define, as far as that is known yet.
  std::vector<StringRef> getDialectNames() const;
  bool isKnownToBeEmpty() const { return index && index->dialects.empty(); }
  /// Why files may have been missed; empty if none was.
  StringRef getSearchFailure() const { return searchFailure; }
  /// Whether a file that was read has changed since.
  bool isStale() const;
  const std::string &getRoot() const { return search.root; }

private:
  struct Progress {
    LoadedDialect dialect;
    /// The files with its ops that no input has given yet.
    std::set<std::string> missing;
    std::set<unsigned> triedInputs;
    std::vector<Handle> jobs;
    size_t numRunning = 0;
  };
  struct Waiter {
    Names names;
    std::function<void()> then;
  };

  void findFiles();
  void readMissing(const std::string &name, Progress &progress);
  void read(const std::string &name, const TableGenInput &input,
            Progress &progress);
  void resumeWaiters();

  WorkerPool &pool;
  TableGenSearch search;
  Handle indexJob;
  std::optional<TableGenIndex> index;
  std::string searchFailure;
  std::map<std::string, Progress, std::less<>> dialects;
  std::map<std::string, llvm::sys::TimePoint<>> changeTimes;
  std::vector<std::weak_ptr<Waiter>> waiters;
  Handle resumeTimer;
};

} // namespace bufferlens
