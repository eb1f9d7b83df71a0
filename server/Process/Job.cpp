#include "Process/Job.h"

#include "llvm/ADT/StringMap.h"

using namespace bufferlens;

static llvm::StringMap<JobRunner> &getRunners() {
  static llvm::StringMap<JobRunner> runners;
  return runners;
}

StringRef bufferlens::registerJob(StringRef name, JobRunner runner) {
  assert(!getRunners().contains(name) && "two jobs have one name");
  getRunners()[name] = runner;
  return name;
}

JobRunner bufferlens::getJobRunner(StringRef name) {
  return getRunners().at(name);
}
