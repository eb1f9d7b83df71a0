// Runs jobs in other processes, so that a crash or a hang costs one job.
#pragma once

#include "Process/EventLoop.h"
#include "Process/Job.h"
#include "Process/Worker.h"

#include <deque>
#include <list>

namespace bufferlens {

/// Each lane has its own processes, so that none waits for another.
enum class Lane : uint8_t {
  /// Quick answers that a user waits for.
  Interactive,
  /// The checks that follow every edit.
  Background,
  /// One-Shot's analysis, and other work that nobody waits for.
  Slow,
  /// Long work that a user asked for, such as a conversion.
  Requested,
  /// The same, in processes that can neither write files nor start programs.
  Sandboxed
};

struct JobOptions {
  Lane lane = Lane::Interactive;
  /// Seconds of processor time.
  double timeLimit = 30;
  /// Higher goes first; equals go in order.
  int priority = 0;
};

template <typename T>
struct Outcome {
  /// Absent if the worker died.
  std::optional<T> result;
  /// Completes a sentence, as in "the analysis crashed".
  std::string failure;
  bool timedOut = false;
};

class WorkerPool {
public:
  WorkerPool(EventLoop &loop, WorkerSetup setup);
  WorkerPool(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Job.h says what a job is. The callbacks run later, from the loop.
  template <typename Job>
  [[nodiscard]] Handle
  submit(const Job &job, JobOptions options,
         std::function<void(Outcome<typename Job::Result>)> onDone,
         std::function<void(const nlohmann::json &)> onPartial = nullptr) {
    auto decode = [onDone = std::move(onDone)](Outcome<nlohmann::json> raw) {
      Outcome<typename Job::Result> outcome{std::nullopt, raw.failure,
                                            raw.timedOut};
      if (raw.result)
        outcome.result.emplace(raw.result->get<typename Job::Result>());
      onDone(std::move(outcome));
    };
    return enqueue(kRegisteredName<Job>, job, options, std::move(decode),
                   std::move(onPartial));
  }

  /// Starts a lane's processes now, while the server is small.
  void prepare(Lane lane);
  EventLoop &getLoop() const { return loop; }
  const DialectRegistry &getRegistry() const { return setup.registry; }

private:
  struct Task;
  struct Process;
  struct LaneState {
    size_t maxProcesses = 1;
    std::multimap<int, std::shared_ptr<Task>, std::greater<>> queue;
    std::list<Process> processes;
  };

  Handle enqueue(StringRef name, const nlohmann::json &job, JobOptions options,
                 std::function<void(Outcome<nlohmann::json>)> onDone,
                 std::function<void(const nlohmann::json &)> onPartial);
  void scheduleAbandonedCheck();
  void dispatch(Lane lane);
  Process *chooseProcess(Lane lane, const Task &task);
  Process &spawn(Lane lane);
  void flush(Process &process);
  void readReplies(Process &process);
  void stopIfAbandoned(Process &process);
  void reap(Process &process);
  LaneState &get(Lane lane) { return lanes[static_cast<size_t>(lane)]; }

  EventLoop &loop;
  WorkerSetup setup;
  std::vector<LaneState> lanes;
  /// Handles may outlive the pool.
  std::shared_ptr<WorkerPool *> self;
  Handle abandonedCheck;
};

} // namespace bufferlens
