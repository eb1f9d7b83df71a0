#include "Engine/MemoryTask.h"

#include "Memory/UnitMemory.h"
#include "Options/RunLine.h"

using namespace bufferlens;
using Done = std::function<void(MemoryOutcome)>;

namespace {
struct MemoryJob {
  static constexpr llvm::StringLiteral kName = "memory";
  using Result = std::vector<FunctionMemory>;
  Result run(Worker &worker) const {
    return getUnitMemory(worker.parse(source), options, wanted);
  }

  UnitSource source;
  CheckOptions options;
  MemoryOptions wanted;

  BUFFERLENS_FIELDS(MemoryJob, source, options, wanted)
};
} // namespace

/// Whether some RUN line bufferizes the file, and none of those that do adds
/// frees.
static bool isNeverDeallocated(const Document &document) {
  bool bufferizes = false;
  for (const RunPipeline &run : readRunPipelines(document.getRunComments())) {
    auto names = [&](StringRef part) {
      return llvm::any_of(run.passes, [&](const PassFlag &pass) {
        return StringRef(pass.str()).contains(part);
      });
    };
    if (!names("one-shot-bufferize"))
      continue;
    if (names("buffer-dealloc"))
      return false;
    bufferizes = true;
  }
  return bufferizes;
}

/// The plan is of the function as written, so it says nothing of one that is
/// shown bufferized.
static void addSavings(const DocumentCheck &check, unsigned unit,
                       FunctionMemory &memory) {
  const CachedReport *report = check.getFullestReport(unit);
  if (!report || !report->outcome->result || memory.isBufferized)
    return;
  UnitMap map(check.getOutline(), unit, report->sourceBegin);
  for (const PlannedSavings &savings : report->outcome->result->savings)
    if (map.toDocument(savings.function) == memory.offset)
      memory.afterFixes = {memory.allocations - savings.allocationsSaved,
                           memory.copies - savings.copiesSaved,
                           savings.peakAfter};
}

static Handle fetch(const DocumentCheck &check, unsigned unit, Stage stage,
                    Lane lane, Done done) {
  MemoryJob job{check.getSource(unit, stage),
                check.getOptions(),
                {.bufferize = stage == Stage::Bufferization}};
  job.wanted.isNeverDeallocated =
      job.wanted.bufferize && isNeverDeallocated(check.getDocument());
  JobOptions options = check.getJobOptions(stage, job.source);
  options.lane = lane;
  auto finish = [&check, unit, begin = job.source.span.begin,
                 done = std::move(done)](MemoryOutcome outcome) {
    UnitMap map(check.getOutline(), unit, begin);
    if (outcome.result)
      for (FunctionMemory &function : *outcome.result) {
        function.forEachOffset([&](size_t &at) { at = map.toDocument(at); });
        addSavings(check, unit, function);
      }
    done(std::move(outcome));
  };

  uint64_t key = llvm::hash_combine(
      llvm::hash_combine_range(nlohmann::json::to_msgpack(job)),
      std::bit_cast<uint64_t>(options.timeLimit));
  auto entry = check.getSetup().cache->get<MemoryJob>(
      check.getPlan(unit).getHash(), key);
  if (entry->outcome) {
    finish(*entry->outcome);
    return nullptr;
  }
  // The job is the caller's, so that it ends with the caller's interest.
  return check.getSetup().pool->submit(job, options,
                                       [entry, finish](MemoryOutcome outcome) {
                                         entry->outcome = outcome;
                                         finish(std::move(outcome));
                                       });
}

Handle bufferlens::startMemory(const DocumentCheck &check, unsigned unit,
                               bool bufferize, Lane slowLane, Done done) {
  assert(check.isChecked(unit) && check.isReadable(unit));
  if (!bufferize || !check.getPlan(unit).mentionsTensor())
    return fetch(check, unit, Stage::Buffers, Lane::Background, done);

  auto jobs = std::make_shared<std::array<Handle, 2>>();
  auto fallBack = [=, &check,
                   second = &jobs->back()](MemoryOutcome bufferized) {
    if (bufferized.result)
      return done(std::move(bufferized));
    auto addNote = [done, why = bufferized.failure](MemoryOutcome written) {
      if (written.result)
        for (FunctionMemory &function : *written.result)
          if (function.hasTensors)
            function.notes.back() =
                "tensors are left out: bufferization " + why;
      done(std::move(written));
    };
    *second = fetch(check, unit, Stage::Buffers, Lane::Background, addNote);
  };
  jobs->front() = fetch(check, unit, Stage::Bufferization, slowLane, fallBack);
  return jobs;
}

bool bufferlens::mayHaveMemory(StringRef code) {
  // A type may hide behind an alias.
  return code.contains('{') && (code.contains("memref") ||
                                code.contains("tensor") || code.contains('!'));
}

SmallVector<unsigned>
bufferlens::findUnitsWithMemory(const DocumentCheck &check) {
  const Outline &outline = check.getOutline();
  auto isWanted = [&](const Item &item) {
    return item.kind == Item::Op && (!item.isFunction || !item.body.empty()) &&
           mayHaveMemory(item.read(item.code, outline.text));
  };
  SmallVector<unsigned> units;
  for (auto [index, unit] : llvm::enumerate(outline.units))
    if (llvm::any_of(outline.getItems(unit), isWanted))
      units.push_back(index);
  return units;
}
