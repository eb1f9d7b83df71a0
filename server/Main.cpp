#include "bufferlens/Main.h"

#include "Check/Passes.h"
#include "Cli/Command.h"
#include "Cli/ProjectFlags.h"
#include "Cli/Streams.h"
#include "Rules/Rule.h"
#include "Version.h"

#include "llvm/Config/llvm-config.h"

using namespace bufferlens;
namespace cl = llvm::cl;

int bufferlens::bufferlensMain(int argc, char **argv,
                               mlir::DialectRegistry &registry) {
  guardStandardStreams();
  // LLVM's own hundreds of flags are not ours, and some have our flags' names.
  for (cl::Option *option :
       llvm::to_vector(llvm::make_second_range(cl::getRegisteredOptions())))
    if (option->ArgStr != "help" && option->ArgStr != "h" &&
        option->ArgStr != "version")
      option->removeArgument();

  std::unique_ptr<Command> commands[] = {
      createCheckCommand(),   createMemoryCommand(),  createPassesCommand(),
      createExplainCommand(), createPreviewCommand(),
  };
  ProjectFlags projectFlags;
  std::unique_ptr<Command> serve = createServeCommand();
  cl::SetVersionPrinter([](raw_ostream &out) {
    out << "bufferlens " << kVersion << " (MLIR " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(
          argc, argv,
          "An MLIR language server that understands buffers.\n\n"
          "Without a subcommand, it speaks LSP on stdin and stdout.\n",
          &llvm::errs()))
    return kExitTrouble;

  auto *chosen = llvm::find_if(commands, [](auto &c) { return c->isChosen(); });
  Command &command = chosen == std::end(commands) ? *serve : **chosen;

  registerPasses();
  EventLoop loop;
  WorkerPool pool(loop, {registry, isExplainedByRule});
  Environment environment{pool};
  int exitCode = succeeded(projectFlags.apply(registry, environment.overrides))
                     ? command.run(environment)
                     : kExitTrouble;
  command.cleanUp();
  return succeeded(finishOutput()) ? exitCode : kExitTrouble;
}
