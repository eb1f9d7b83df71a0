#include "Process/WorkerPool.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace bufferlens;
using namespace std::chrono_literals;
using nlohmann::json;

/// Small jobs are sent ahead, so that a worker never waits for the server.
static constexpr size_t kMaxBytesAhead = 48 << 10;
/// A cancelled job may end by itself for about as long as a new worker takes.
static constexpr Clock::duration kGraceAfterCancel = 60ms;
static constexpr int kSlowLaneNiceness = 10;

struct WorkerPool::Task {
  std::string frame;
  JobOptions options;
  /// Null once the job is cancelled.
  std::function<void(Outcome<json>)> onDone;
  std::function<void(const json &)> onPartial;
};

struct WorkerPool::Process {
  Lane lane = Lane::Interactive;
  pid_t id = 0;
  std::shared_ptr<EventLoop::Watch> watch;
  /// The first is running.
  std::deque<std::shared_ptr<Task>> tasks;
  size_t taskBytes = 0;
  /// How far the frames of `tasks` have been written.
  size_t numWritten = 0;
  size_t bytesOfNext = 0;
  std::string input;
  std::string fatalError;
  Clock::time_point busySince;
  Handle killTimer;

  /// Returns how it ended.
  int stop() const {
    int status = 0;
    kill(id, SIGKILL);
    waitpid(id, &status, 0);
    close(watch->descriptor);
    return status;
  }
};

WorkerPool::WorkerPool(EventLoop &loop, WorkerSetup setup)
    : loop(loop), setup(setup), lanes(static_cast<size_t>(Lane::Sandboxed) + 1),
      self(std::make_shared<WorkerPool *>(this)) {
  size_t cores = llvm::hardware_concurrency().compute_thread_count();
  for (LaneState &lane : lanes)
    lane.maxProcesses = std::max<size_t>(2, cores);
  get(Lane::Interactive).maxProcesses = 2;
}

WorkerPool::~WorkerPool() {
  self.reset();
  for (LaneState &lane : lanes)
    for (Process &process : lane.processes)
      process.stop();
}

Handle WorkerPool::enqueue(StringRef name, const json &job, JobOptions options,
                           std::function<void(Outcome<json>)> onDone,
                           std::function<void(const json &)> onPartial) {
  assert(onDone && "a job without a callback counts as cancelled");
  auto task =
      std::make_shared<Task>(Task{std::string(sizeof(JobHeader), '\0'), options,
                                  std::move(onDone), std::move(onPartial)});
  task->frame += name;
  json::to_msgpack(job, task->frame);
  JobHeader header{name.size(),
                   task->frame.size() - sizeof(header) - name.size(),
                   options.timeLimit};
  std::memcpy(task->frame.data(), &header, sizeof(header));
  get(options.lane).queue.emplace(options.priority, task);
  // Workers start on a long series of jobs while the rest is still prepared.
  dispatch(options.lane);
  return {task.get(), [weakTask = std::weak_ptr(task),
                       weakPool = std::weak_ptr(self)](void *) {
            std::shared_ptr<Task> cancelled = weakTask.lock();
            if (!cancelled)
              return;
            cancelled->onPartial = nullptr;
            cancelled->onDone = nullptr;
            if (std::shared_ptr<WorkerPool *> pool = weakPool.lock())
              (*pool)->scheduleAbandonedCheck();
          }};
}

void WorkerPool::scheduleAbandonedCheck() {
  if (abandonedCheck)
    return;
  abandonedCheck = loop.after(0ms, [this] {
    abandonedCheck.reset();
    for (LaneState &lane : lanes)
      for (Process &process : lane.processes)
        stopIfAbandoned(process);
  });
}

void WorkerPool::stopIfAbandoned(Process &process) {
  if (process.tasks.empty() || process.tasks.front()->onDone ||
      process.killTimer)
    return;
  process.killTimer =
      loop.after(process.busySince + kGraceAfterCancel - Clock::now(),
                 [this, &process] { reap(process); });
}

WorkerPool::Process &WorkerPool::spawn(Lane lane) {
  int sockets[2];
  pid_t server = getpid();
  pid_t id = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0
                 ? fork()
                 : -1;
  if (id < 0)
    llvm::reportFatalUsageError(Twine("cannot start a worker: ") +
                                std::strerror(errno));
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server)
      _exit(0);
    if (lane == Lane::Slow)
      setpriority(PRIO_PROCESS, 0, kSlowLaneNiceness);
    Worker::serve(sockets[1], setup, lane == Lane::Sandboxed);
  }
  close(sockets[1]);
  Process &process = get(lane).processes.emplace_back(Process{lane, id});
  process.watch = loop.watch(sockets[0], [this, &process] {
    flush(process);
    readReplies(process);
  });
  return process;
}

void WorkerPool::prepare(Lane lane) {
  while (get(lane).processes.size() <
         (lane == Lane::Background ? get(lane).maxProcesses : 1))
    spawn(lane);
}

WorkerPool::Process *WorkerPool::chooseProcess(Lane lane, const Task &task) {
  LaneState &state = get(lane);
  auto idlest = llvm::min_element(state.processes, [](auto &a, auto &b) {
    return a.taskBytes < b.taskBytes;
  });
  if (idlest != state.processes.end() && idlest->tasks.empty())
    return &*idlest;
  if (state.processes.size() < state.maxProcesses)
    return &spawn(lane);
  bool fits = idlest->taskBytes + task.frame.size() <= kMaxBytesAhead;
  return lane == Lane::Background && fits ? &*idlest : nullptr;
}

void WorkerPool::dispatch(Lane lane) {
  auto &queue = get(lane).queue;
  for (; !queue.empty(); queue.erase(queue.begin())) {
    const std::shared_ptr<Task> &task = queue.begin()->second;
    if (!task->onDone)
      continue;
    Process *process = chooseProcess(lane, *task);
    if (!process)
      return;
    if (process->tasks.empty())
      process->busySince = Clock::now();
    process->tasks.push_back(task);
    process->taskBytes += task->frame.size();
    flush(*process);
  }
}

void WorkerPool::flush(Process &process) {
  while (process.numWritten < process.tasks.size()) {
    StringRef rest = process.tasks[process.numWritten]->frame;
    rest = rest.drop_front(process.bytesOfNext);
    ssize_t sent = send(process.watch->descriptor, rest.data(), rest.size(),
                        MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent <= 0)
      break;
    process.bytesOfNext += sent;
    if (static_cast<size_t>(sent) == rest.size()) {
      ++process.numWritten;
      process.bytesOfNext = 0;
    }
  }
  process.watch->wantsToWrite = process.numWritten < process.tasks.size();
}

void WorkerPool::readReplies(Process &process) {
  char buffer[1 << 16];
  ssize_t count =
      recv(process.watch->descriptor, buffer, sizeof(buffer), MSG_DONTWAIT);
  if (count < 0 && errno == EAGAIN)
    return;
  if (count <= 0)
    return reap(process);
  process.input.append(buffer, count);

  StringRef rest = process.input;
  while (rest.size() >= sizeof(ReplyHeader)) {
    ReplyHeader header;
    std::memcpy(&header, rest.data(), sizeof(header));
    if (rest.size() - sizeof(header) < header.size)
      break;
    json message = json::from_msgpack(rest.substr(sizeof(header), header.size));
    rest = rest.drop_front(sizeof(header) + header.size);
    if (header.kind == ReplyHeader::FatalError) {
      process.fatalError = message;
      continue;
    }
    assert(process.numWritten > 0 && "a worker replies only to a whole job");
    std::shared_ptr<Task> task = process.tasks.front();
    if (header.kind == ReplyHeader::Partial) {
      // A copy, since it may cancel its own job.
      if (auto onPartial = task->onPartial)
        onPartial(message);
      continue;
    }
    process.tasks.pop_front();
    process.taskBytes -= task->frame.size();
    --process.numWritten;
    process.busySince = Clock::now();
    process.killTimer.reset();
    if (auto onDone = std::exchange(task->onDone, nullptr))
      onDone({std::move(message)});
  }
  process.input.erase(0, process.input.size() - rest.size());
  stopIfAbandoned(process);
  dispatch(process.lane);
}

static Outcome<json> describeDeath(int status, StringRef fatalError,
                                   double timeLimit) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
    return {
        std::nullopt,
        llvm::formatv("ran past its limit of {0} s", json(timeLimit).dump()),
        true};
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemoryExitCode)
    return {std::nullopt, "ran out of memory"};
  if (!fatalError.empty())
    return {std::nullopt, "stopped: " + fatalError.str()};
  if (WIFSIGNALED(status))
    return {std::nullopt,
            llvm::formatv("crashed ({0})", strsignal(WTERMSIG(status)))};
  return {std::nullopt, "ended its process"};
}

void WorkerPool::reap(Process &process) {
  int status = process.stop();
  Lane lane = process.lane;
  std::deque<std::shared_ptr<Task>> tasks = std::move(process.tasks);
  std::string fatalError = process.fatalError;
  get(lane).processes.remove_if([&](Process &p) { return &p == &process; });

  for (size_t i = 1; i < tasks.size(); ++i)
    get(lane).queue.emplace(tasks[i]->options.priority, tasks[i]);
  if (!tasks.empty())
    if (auto onDone = std::exchange(tasks.front()->onDone, nullptr))
      onDone(
          describeDeath(status, fatalError, tasks.front()->options.timeLimit));
  dispatch(lane);
}
