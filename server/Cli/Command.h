// What the subcommands share.
#pragma once

#include "Engine/DialectLibrary.h"
#include "Engine/Settings.h"
#include "Process/WorkerPool.h"
#include "Syntax/Document.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorOr.h"

namespace bufferlens {

enum ExitCode : uint8_t { kExitClean, kExitFindings, kExitTrouble };

struct Environment {
  WorkerPool &pool;
  /// The settings that flags common to all commands give.
  nlohmann::json overrides = nlohmann::json::object();
  DialectLibrary dialects{pool};
};

/// Its flags are members, so that they exist only while the command line does.
class Command {
public:
  Command(StringRef name, StringRef description)
      : subcommand(name, description) {}
  /// The one without a subcommand.
  Command() = default;
  virtual ~Command() = default;

  bool isChosen() const { return static_cast<bool>(subcommand); }
  /// Returns the exit code.
  virtual int run(Environment &environment) = 0;
  /// Comes last, even if trouble kept the command from running.
  virtual void cleanUp() {}

  llvm::cl::SubCommand subcommand;
};

/// Flags outside it belong to LLVM, and `--help` hides them.
llvm::cl::OptionCategory &getFlagCategory();

/// Prints "bufferlens: error: ..." and returns `kExitTrouble`.
int reportTrouble(const Twine &message);

/// All of stdin as it came, however often it is asked for.
llvm::ErrorOr<StringRef> readStdin();

/// Reads a file, or stdin for "-". On failure it has printed why.
std::optional<std::string> readInput(StringRef path);

std::unique_ptr<Command> createServeCommand();
std::unique_ptr<Command> createCheckCommand();
std::unique_ptr<Command> createMemoryCommand();
std::unique_ptr<Command> createPassesCommand();
std::unique_ptr<Command> createExplainCommand();
std::unique_ptr<Command> createPreviewCommand();

} // namespace bufferlens
