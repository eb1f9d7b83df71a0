#include "Cli/Streams.h"

#include "Cli/Command.h"

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

using namespace bufferlens;

void bufferlens::guardStandardStreams() {
  // The next file or socket would take the number of a closed stream, and get
  // its output. This stand-in is open the wrong way, so each use still fails.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  std::signal(SIGPIPE, SIG_IGN);

  // `--help` and `--version` exit by themselves. The streams are made first, so
  // that this runs before their destructors, which abort on an error.
  llvm::outs();
  llvm::errs();
  std::atexit([] {
    if (failed(finishOutput()))
      _exit(kExitTrouble);
  });
}

LogicalResult bufferlens::finishOutput() {
  llvm::outs().flush();
  std::error_code error = llvm::outs().error();
  if (error)
    reportTrouble("cannot write to stdout: " + error.message());
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return failure(static_cast<bool>(error));
}
