// `bufferlens` without a subcommand, with the flags of `mlir-lsp-server`.
#include "Cli/Command.h"
#include "Lsp/LanguageServer.h"

#include "llvm/Support/LSP/Logging.h"

using namespace bufferlens;
using llvm::lsp::Logger;
namespace cl = llvm::cl;

namespace {
class ServeCommand : public Command {
public:
  int run(Environment &environment) override {
    Logger::setLogLevel(litTest ? Logger::Level::Debug : logLevel.getValue());
    environment.pool.prepare(Lane::Background);
    environment.pool.prepare(Lane::Interactive);
    return LanguageServer(
               environment.pool,
               {litTest || style == Style::Delimited, litTest || pretty},
               environment.overrides)
        .run();
  }

private:
  enum class Style : uint8_t { Standard, Delimited };

  cl::opt<Style> style{
      "input-style", cl::desc("How messages are framed"),
      cl::values(clEnumValN(Style::Standard, "standard", "As LSP has it"),
                 clEnumValN(Style::Delimited, "delimited",
                            "Between `// -----` lines, with `//` comments")),
      cl::cat(getFlagCategory())};
  cl::opt<bool> litTest{
      "lit-test",
      cl::desc("Short for --input-style=delimited --pretty --log=verbose"),
      cl::cat(getFlagCategory())};
  cl::opt<Logger::Level> logLevel{
      "log", cl::desc("What to write to stderr"), cl::init(Logger::Level::Info),
      cl::values(clEnumValN(Logger::Level::Error, "error", "Errors"),
                 clEnumValN(Logger::Level::Info, "info", "Also events"),
                 clEnumValN(Logger::Level::Debug, "verbose", "Also messages")),
      cl::cat(getFlagCategory())};
  cl::opt<bool> pretty{"pretty", cl::desc("Indent the messages that are sent"),
                       cl::cat(getFlagCategory())};
  cl::opt<bool> stdio{"stdio",
                      cl::desc("Speak on stdin and stdout, as is the default"),
                      cl::cat(getFlagCategory())};
};
} // namespace

std::unique_ptr<Command> bufferlens::createServeCommand() {
  return std::make_unique<ServeCommand>();
}
