#include "Preview/OutsideOpt.h"

#include "Preview/PassRunner.h"
#include "Support/Text.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace bufferlens;
using llvm::createStringError;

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
[[noreturn]] static void supervise(char **argv, pid_t parent) {
  if (setpgid(0, 0) != 0)
    _exit(126);
  std::signal(SIGTERM, [](int) { kill(0, SIGKILL); });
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
static std::optional<int> spawnAndWait(std::vector<std::string> &command,
                                       ArrayRef<ScratchFile> streams) {
  std::vector<char *> argv;
  for (std::string &word : command)
    argv.push_back(word.data());
  argv.push_back(nullptr);

  pid_t parent = getpid();
  pid_t child = fork();
  if (child == 0) {
    for (auto [number, stream] : llvm::enumerate(streams))
      dup2(stream.getDescriptor(), static_cast<int>(number));
    supervise(argv.data(), parent);
  }
  int status = 0;
  if (child < 0 ||
      llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) < 0)
    return std::nullopt;
  return status;
}

/// The first error, with its place if it has one, or else the first line.
static StringRef findFirstError(StringRef log) {
  log = log.trim();
  size_t at = log.contains("error: ") ? log.find("error: ") : 0;
  return log.slice(findLineStart(log, at), findLineEnd(log, at));
}

llvm::Expected<std::string>
OutsideOpt::execute(std::vector<std::string> arguments, StringRef input) {
  arguments.insert(arguments.begin(), program);
  ScratchFile streams[3];
  auto &[in, out, log] = streams;
  std::optional<int> status;
  if (in && out && log && in.fill(input))
    status = spawnAndWait(arguments, streams);
  if (!status)
    return createStringError("cannot run it: " + llvm::sys::StrError());
  if (WIFSIGNALED(*status))
    return createStringError(Twine("it crashed (") +
                             strsignal(WTERMSIG(*status)) + ")");
  if (WEXITSTATUS(*status) == 0)
    return out.read();
  std::string error = findFirstError(log.read()).str();
  if (error.empty())
    error = "it exited with status " + std::to_string(WEXITSTATUS(*status));
  return createStringError(error);
}

llvm::Expected<Input> OutsideOpt::transform(std::vector<std::string> arguments,
                                            StringRef input) {
  llvm::append_range(arguments, options);
  llvm::append_values(arguments, "--allow-unregistered-dialect",
                      "--mlir-print-op-generic", "--mlir-print-debuginfo");
  llvm::Expected<std::string> output = execute(std::move(arguments), input);
  if (!output)
    return output.takeError();
  if (StringRef(*output).trim().empty())
    return createStringError("it printed nothing");
  llvm::Expected<Input> parsed = parseInput(*output, 0, context);
  if (!parsed)
    return createStringError("MLIR 22 cannot read what it printed (" +
                             llvm::toString(parsed.takeError()) + ")");
  return parsed;
}

void OutsideOpt::takeOptions(Pipeline &pipeline) {
  // A program that cannot run is reported when it is given the input.
  std::string help =
      llvm::expectedToOptional(execute({"--help-hidden"}, "")).value_or("");
  std::erase_if(pipeline, [&](const PassCall &call) {
    // Passes are listed with a deeper indentation.
    std::string entry = "\n  --" + call.name;
    bool isOption =
        call.anchors.empty() && llvm::any_of(StringRef(" =["), [&](char next) {
          return StringRef(help).contains(entry + next);
        });
    if (isOption)
      options.push_back(call.getArgument());
    return isOption;
  });
}

/// Splits `<stdin>:3:5: error: message` into the line, from 0, and the message.
static std::pair<SourceLine, StringRef> splitError(StringRef error) {
  auto [place, message] = error.split("error: ");
  unsigned line = 0;
  if (place.consume_front("<stdin>:") && !place.consumeInteger(10, line) &&
      line > 0)
    return {line - 1, message};
  return {std::nullopt, message.empty() ? error : message};
}

llvm::Expected<Input> OutsideOpt::read(StringRef text, unsigned firstLine) {
  text.consume_front("\xEF\xBB\xBF");
  this->firstLine = firstLine;
  llvm::Expected<Input> input = transform({}, text);
  if (!input)
    return explain(program, input.takeError());
  traceToSource(*input, text, firstLine);
  return input;
}

llvm::Expected<Input> OutsideOpt::run(const PassCall &call,
                                      const Input &input) {
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(input.module.get(),
                 OpPrintingFlags().printGenericOpForm().enableDebugInfo(),
                 nullptr, input.resources.get());
  input.module.get()->print(os, state);
  llvm::Expected<Input> output = transform({call.getArgument()}, text);
  if (!output)
    return explain(call.name, output.takeError());
  return output;
}

llvm::Error OutsideOpt::explain(StringRef what, llvm::Error error) const {
  std::string text = llvm::toString(std::move(error));
  // Each mark holds the location that the program gave the op at first.
  auto [line, message] = splitError(text);
  if (line)
    *line += firstLine;
  return createStringError(describeFailure(what, line, message));
}
