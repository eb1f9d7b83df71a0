#include "Process/Subprocess.h"

#include "Process/Sandbox.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace bufferlens;

namespace {
/// A file with no name, so that nothing is left behind by a kill.
class ScratchFile {
public:
  explicit operator bool() const { return file != nullptr; }
  int getDescriptor() const { return fileno(file.get()); }

  bool fill(StringRef text) {
    return std::fwrite(text.data(), 1, text.size(), file.get()) ==
               text.size() &&
           std::fseek(file.get(), 0, SEEK_SET) == 0;
  }

  std::string read() const {
    auto buffer = llvm::MemoryBuffer::getOpenFile(getDescriptor(), "", -1);
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

private:
  std::unique_ptr<FILE, int (*)(FILE *)> file = {std::tmpfile(), std::fclose};
};
} // namespace

/// Takes over a forked process, runs the program, and ends as that ends. If
/// `parent` is killed first, so is all that the program has started: many
/// `*-opt` commands are only scripts around the real one.
[[noreturn]] static void supervise(char **argv, pid_t parent, bool mayWrite,
                                   unsigned seconds) {
  if (setpgid(0, 0) != 0)
    _exit(126);
  if (llvm::Error error = mayWrite ? llvm::Error::success() : denyWrites()) {
    dprintf(STDERR_FILENO, "%s", llvm::toString(std::move(error)).c_str());
    _exit(126);
  }
  // The server ignores it, and a program would inherit that.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
  std::signal(SIGALRM, [](int) {
    std::signal(SIGALRM, SIG_DFL);
    kill(0, SIGALRM);
  });
  alarm(seconds);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  pid_t program = getppid() == parent ? fork() : -1;
  if (program == 0)
    execvp(argv[0], argv);
  int status = 0;
  if (program <= 0 || waitpid(program, &status, 0) < 0) {
    dprintf(STDERR_FILENO, "cannot run it: %s", std::strerror(errno));
    _exit(127);
  }
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

/// Returns the status that `waitpid` gives, or nothing if `fork` fails.
static std::optional<int> spawnAndWait(std::vector<std::string> command,
                                       ArrayRef<ScratchFile> streams,
                                       bool mayWrite, unsigned seconds) {
  std::vector<char *> argv;
  for (std::string &word : command)
    argv.push_back(word.data());
  argv.push_back(nullptr);

  pid_t parent = getpid();
  pid_t child = fork();
  if (child == 0) {
    for (auto [number, stream] : llvm::enumerate(streams))
      dup2(stream.getDescriptor(), static_cast<int>(number));
    supervise(argv.data(), parent, mayWrite, seconds);
  }
  int status = 0;
  if (child < 0 ||
      llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0)
    return std::nullopt;
  return status;
}

llvm::Expected<ProgramResult>
bufferlens::runSubprocess(ArrayRef<std::string> command, StringRef input,
                          bool mayWrite, unsigned seconds) {
  assert(!command.empty() && "a command starts with its program");
  ScratchFile streams[3];
  auto &[in, out, log] = streams;
  std::optional<int> status;
  if (in && out && log && in.fill(input))
    status = spawnAndWait(command.vec(), streams, mayWrite, seconds);
  if (!status)
    return llvm::createStringError("cannot run it: " + llvm::sys::StrError());
  if (WIFSIGNALED(*status) && WTERMSIG(*status) == SIGALRM)
    return llvm::createStringError("it did not end within " + Twine(seconds) +
                                   " s");
  if (WIFSIGNALED(*status))
    return llvm::createStringError(Twine("it crashed (") +
                                   strsignal(WTERMSIG(*status)) + ")");
  return ProgramResult{WEXITSTATUS(*status), out.read(), log.read()};
}

std::string bufferlens::captureStdout(function_ref<void()> print) {
  ScratchFile file;
  if (!file)
    return "";
  llvm::outs().flush();
  int original = dup(STDOUT_FILENO);
  dup2(file.getDescriptor(), STDOUT_FILENO);
  print();
  llvm::outs().flush();
  dup2(original, STDOUT_FILENO);
  close(original);
  return file.read();
}
