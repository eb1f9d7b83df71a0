#include "bufferlens/Main.h"

#include "Check/SimplifyPass.h"
#include "Cli/Command.h"
#include "Cli/ProjectFlags.h"
#include "Version.h"

#include "llvm/Config/llvm-config.h"

using namespace bufferlens;
namespace cl = llvm::cl;

int bufferlens::bufferlensMain(int argc, char **argv,
                               mlir::DialectRegistry &registry) {
  // LLVM's own hundreds of flags are not ours, and some have our flags' names.
  for (cl::Option *option :
       llvm::to_vector(llvm::make_second_range(cl::getRegisteredOptions())))
    if (option->ArgStr != "help" && option->ArgStr != "h" &&
        option->ArgStr != "version")
      option->removeArgument();

  std::unique_ptr<Command> commands[] = {
      createCheckCommand(),
      createMemoryCommand(),
      createExplainCommand(),
      createPreviewCommand(),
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

  registerSimplifyPass();
  EventLoop loop;
  WorkerPool pool(loop, registry);
  Environment environment{pool};
  if (failed(projectFlags.apply(registry, environment.overrides)))
    return kExitTrouble;
  for (const std::unique_ptr<Command> &command : commands)
    if (command->isChosen())
      return command->run(environment);
  return serve->run(environment);
}
