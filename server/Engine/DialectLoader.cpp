#include "Engine/DialectLoader.h"

#include "TableGen/Reader.h"

#include "llvm/Support/FileSystem.h"

using namespace bufferlens;
using nlohmann::json;

static constexpr JobOptions kJobOptions = {Lane::Requested, /*timeLimit=*/20};

namespace {
struct IndexJob {
  static constexpr llvm::StringLiteral kName = "index-tablegen";
  using Result = TableGenIndex;
  Result run(Worker &) const { return indexTableGen(search); }

  TableGenSearch search;
  BUFFERLENS_FIELDS(IndexJob, search)
};

struct ReadJob {
  static constexpr llvm::StringLiteral kName = "read-tablegen";
  using Result = std::optional<std::vector<OpDefinition>>;
  Result run(Worker &worker) const {
    return readOps(input, dialect, [&](const std::string &error) {
      worker.sendPartial(error);
    });
  }

  TableGenInput input;
  std::string dialect;
  BUFFERLENS_FIELDS(ReadJob, input, dialect)
};
} // namespace

const LoadedDialect::Failure *LoadedDialect::findFailure(StringRef op) const {
  // A class may put a prefix before the mnemonic.
  for (const Failure &failure : llvm::make_second_range(failures))
    if (llvm::any_of(failure.mnemonics,
                     [&](StringRef end) { return op.ends_with(end); }))
      return &failure;
  return nullptr;
}

static llvm::sys::TimePoint<> getChangeTime(StringRef path) {
  llvm::sys::fs::file_status status;
  return llvm::sys::fs::status(path, status) ? llvm::sys::TimePoint<>()
                                             : status.getLastModificationTime();
}

bool DialectLoader::isStale() const {
  return llvm::any_of(changeTimes, [](const auto &file) {
    return getChangeTime(file.first) != file.second;
  });
}

void DialectLoader::findFiles() {
  indexJob = pool.submit(
      IndexJob{search}, kJobOptions, [this](Outcome<TableGenIndex> outcome) {
        index = std::move(outcome.result).value_or(TableGenIndex());
        if (!outcome.failure.empty())
          searchFailure = "the search for TableGen files " + outcome.failure;
        else if (index->isCutShort)
          searchFailure = "the search for TableGen files stopped after " +
                          std::to_string(kMaxSearchedEntries) + " files";
        resumeWaiters();
      });
}

bool DialectLoader::load(const Names &names) {
  if (!indexJob)
    findFiles();
  if (!index)
    return false;
  bool isDone = true;
  for (const std::string &name : names) {
    auto files = index->dialects.find(name);
    if (files == index->dialects.end())
      continue;
    auto [entry, isNew] = dialects.try_emplace(name);
    Progress &progress = entry->second;
    if (isNew) {
      for (const auto &[file, mnemonics] : files->second.opFiles) {
        progress.missing.insert(file);
        progress.dialect.mnemonics.insert_range(mnemonics);
      }
      readMissing(entry->first, progress);
    }
    isDone &= progress.numRunning == 0;
  }
  return isDone;
}

/// One round: as few inputs as hold all that is missing, of those not tried.
void DialectLoader::readMissing(const std::string &name, Progress &progress) {
  std::set<std::string> wanted = progress.missing;
  for (unsigned number : index->dialects.at(name).inputs) {
    if (progress.triedInputs.contains(number))
      continue;
    size_t numWanted = wanted.size();
    for (const std::string &file : index->inputs[number].closure)
      wanted.erase(file);
    if (wanted.size() == numWanted)
      continue;
    progress.triedInputs.insert(number);
    read(name, index->inputs[number], progress);
  }
}

static void addOps(std::vector<OpDefinition> ops, LoadedDialect &dialect) {
  auto getMeaning = [](const OpDefinition &op) {
    return json{op.format, op.fields, op.traits, op.effects};
  };
  for (OpDefinition &op : ops) {
    auto [known, isNew] = dialect.ops.try_emplace(op.name, op);
    if (!isNew && getMeaning(known->second) != getMeaning(op))
      known->second.traits |= OpDefinition::Ambiguous;
  }
}

void DialectLoader::read(const std::string &name, const TableGenInput &input,
                         Progress &progress) {
  for (const std::string &file : input.closure)
    changeTimes.try_emplace(file, getChangeTime(file));
  auto error = std::make_shared<std::string>();
  auto onDone = [this, &name, &input, &progress,
                 error](Outcome<ReadJob::Result> outcome) {
    LoadedDialect &dialect = progress.dialect;
    if (outcome.result && *outcome.result) {
      addOps(std::move(**outcome.result), dialect);
      for (const std::string &file : input.closure) {
        progress.missing.erase(file);
        dialect.failures.erase(file);
      }
    } else {
      // A fragment fails alone for want of what its includer has, so the first
      // reason, which is that of the fullest input, is the best.
      for (const std::string &file : input.closure)
        if (progress.missing.contains(file))
          dialect.failures.try_emplace(
              file,
              error->empty() ? input.file + ": TableGen " + outcome.failure
                             : *error,
              index->dialects.at(name).opFiles.at(file));
    }
    if (--progress.numRunning == 0)
      readMissing(name, progress);
    resumeWaiters();
  };
  ++progress.numRunning;
  progress.jobs.push_back(
      pool.submit(ReadJob{input, name}, kJobOptions, std::move(onDone),
                  [error](const json &message) { *error = message; }));
}

Handle DialectLoader::whenLoaded(Names names, std::function<void()> then) {
  auto waiter =
      std::make_shared<Waiter>(Waiter{std::move(names), std::move(then)});
  waiters.push_back(waiter);
  if (load(waiter->names))
    resumeWaiters();
  return waiter;
}

void DialectLoader::resumeWaiters() {
  if (resumeTimer)
    return;
  resumeTimer = pool.getLoop().after({}, [this] {
    std::vector<std::weak_ptr<Waiter>> ready;
    std::erase_if(waiters, [&](const std::weak_ptr<Waiter> &weak) {
      std::shared_ptr<Waiter> waiter = weak.lock();
      if (waiter && !load(waiter->names))
        return false;
      ready.push_back(weak);
      return true;
    });
    Handle running = std::move(resumeTimer);
    // A waiter may drop the last reference to this loader.
    for (const std::weak_ptr<Waiter> &weak : ready)
      if (std::shared_ptr<Waiter> waiter = weak.lock())
        waiter->then();
  });
}

const LoadedDialect *DialectLoader::find(StringRef dialect) const {
  auto found = dialects.find(dialect);
  return found == dialects.end() || found->second.numRunning > 0
             ? nullptr
             : &found->second.dialect;
}

const OpDefinition *DialectLoader::findOp(StringRef name) const {
  const LoadedDialect *dialect = find(name.split('.').first);
  if (!dialect)
    return nullptr;
  auto found = dialect->ops.find(name);
  return found == dialect->ops.end() ? nullptr : &found->second;
}

std::vector<StringRef> DialectLoader::getDialectNames() const {
  std::vector<StringRef> names;
  if (index)
    llvm::append_range(names, llvm::make_first_range(index->dialects));
  return names;
}
