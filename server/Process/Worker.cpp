#include "Process/Worker.h"

#include "Dialects/ForeignDialects.h"
#include "Process/Job.h"
#include "Process/Sandbox.h"

#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

using namespace bufferlens;
using nlohmann::json;

/// A context never frees its attributes, so it is dropped after this much text.
static constexpr size_t kBytesPerContext = 8 << 20;
static constexpr rlim_t kStackSize = 100 << 20;

MLIRContext &Worker::getContext() {
  if (!context)
    context = createContext(setup.registry);
  return *context;
}

const ParsedUnit &Worker::parse(const UnitSource &source) {
  if (!lastParsed || lastParsed->getSource() != source) {
    lastParsed.reset();
    lastParsed =
        std::make_unique<ParsedUnit>(getContext(), source, setup.isExplained);
  }
  return *lastParsed;
}

void Worker::send(ReplyHeader::Kind kind, const json &message) const {
  std::string frame(sizeof(ReplyHeader), '\0');
  json::to_msgpack(message, frame);
  ReplyHeader header{frame.size() - sizeof(header), kind};
  std::memcpy(frame.data(), &header, sizeof(header));
  for (StringRef rest = frame; !rest.empty();) {
    ssize_t sent = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent <= 0)
      _exit(0);
    rest = rest.drop_front(sent);
  }
}

static void receive(int socket, void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = read(socket, static_cast<char *>(data) + done, size - done);
    if (count <= 0)
      _exit(0);
    done += count;
  }
}

/// It counts processor time, so that a busy machine changes no result. The
/// signal ends the process. Zero sets no limit.
static void setTimeLimit(double seconds) {
  itimerval timer{};
  timer.it_value.tv_sec = static_cast<time_t>(seconds);
  timer.it_value.tv_usec =
      static_cast<suseconds_t>(std::fmod(seconds, 1) * 1e6);
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void Worker::runNextJob() {
  JobHeader header;
  receive(socket, &header, sizeof(header));
  std::string name(header.nameSize, '\0');
  receive(socket, name.data(), name.size());
  std::string payload(header.size, '\0');
  receive(socket, payload.data(), payload.size());
  json job = json::from_msgpack(std::exchange(payload, {}));
  setTimeLimit(header.timeLimit);
  json result = getJobRunner(name)(*this, job);
  setTimeLimit(0);
  send(ReplyHeader::Final, result);

  bytesSinceRenewal += header.size;
  if (bytesSinceRenewal > kBytesPerContext) {
    lastParsed.reset();
    context.reset();
    bytesSinceRenewal = 0;
  }
}

static void setLimit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_max);
  setrlimit(resource, &limit);
}

static void limitResources() {
  size_t inheritedPages = 0;
  std::ifstream("/proc/self/statm") >> inheritedPages;
  setLimit(RLIMIT_AS, inheritedPages * getpagesize() + kWorkerMemoryLimit);
  setLimit(RLIMIT_STACK, kStackSize);
  setLimit(RLIMIT_CORE, 0);
  std::set_new_handler([] { _exit(kOutOfMemoryExitCode); });
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(kOutOfMemoryExitCode); });
}

void Worker::serve(int socket, const WorkerSetup &setup, bool isSandboxed) {
  // Whatever a dialect or a pass prints must stay out of the protocol.
  constexpr int kOwnSocket = STDERR_FILENO + 1;
  dup2(socket, kOwnSocket);
  fcntl(kOwnSocket, F_SETFD, FD_CLOEXEC);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  closefrom(kOwnSocket + 1);
  limitResources();

  Worker worker(kOwnSocket, setup);
  llvm::install_fatal_error_handler(
      [](void *self, const char *reason, bool) {
        static_cast<Worker *>(self)->send(ReplyHeader::FatalError, reason);
        _exit(1);
      },
      &worker);
  if (isSandboxed)
    if (llvm::Error error = denyWritesAndPrograms())
      llvm::reportFatalUsageError(std::move(error));
  try {
    while (true)
      worker.runNextJob();
  } catch (const std::exception &error) {
    // It must not unwind into the server's frames below this one.
    worker.send(ReplyHeader::FatalError, error.what());
  }
  _exit(1);
}
