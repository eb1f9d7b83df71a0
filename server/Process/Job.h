// What a job is, and how a worker finds its code.
//
// A job is a struct that holds all its input:
//
//   struct CountJob {
//     static constexpr llvm::StringLiteral kName = "count";
//     using Result = size_t;
//     Result run(Worker &worker) const;
//
//     UnitSource source;
//     BUFFERLENS_FIELDS(CountJob, source)
//   };
//
// It needs no registration: a job that is submitted anywhere is entered under
// its name when the program starts, and so before any worker is forked.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

namespace bufferlens {

class Worker;

/// Decodes a job, runs it, and encodes its result.
using JobRunner = nlohmann::json (*)(Worker &, const nlohmann::json &job);

/// Returns the name, which no other job may have.
StringRef registerJob(StringRef name, JobRunner runner);
JobRunner getJobRunner(StringRef name);

template <typename Job>
nlohmann::json runJob(Worker &worker, const nlohmann::json &job) {
  return job.get<Job>().run(worker);
}

template <typename Job>
inline const StringRef kRegisteredName = registerJob(Job::kName, runJob<Job>);

} // namespace bufferlens
