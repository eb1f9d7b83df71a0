// `bufferlens memory`
#include "Cli/Command.h"
#include "Engine/FindingOrigin.h"
#include "Engine/MemoryTask.h"
#include "Memory/Render.h"

#include "llvm/Support/WithColor.h"

using namespace bufferlens;
namespace cl = llvm::cl;

namespace {
enum class Format : uint8_t { Text, Json, Svg };

class MemoryCommand : public Command {
public:
  MemoryCommand()
      : Command("memory", "Show each function's buffers, lifetimes and peak") {}

  int run(Environment &environment) override;

private:
  std::vector<FunctionMemory> collect(const DocumentCheck &check);
  void complain(const Document &document, size_t offset, const Twine &message);

  cl::opt<std::string> path{cl::Positional, cl::Required,
                            cl::desc("<file or ->"), cl::sub(subcommand),
                            cl::cat(getFlagCategory())};
  cl::opt<Format> format{
      "format", cl::desc("How to print it"),
      cl::values(clEnumValN(Format::Text, "text", "A line for each buffer"),
                 clEnumValN(Format::Json, "json", "One array of functions"),
                 clEnumValN(Format::Svg, "svg", "A timeline")),
      cl::sub(subcommand), cl::cat(getFlagCategory())};
  bool isIncomplete = false;
};
} // namespace

void MemoryCommand::complain(const Document &document, size_t offset,
                             const Twine &message) {
  isIncomplete = true;
  llvm::errs() << (path == "-" ? "<stdin>" : path.getValue()) << ":"
               << document.getLines().getLine(offset) + 1 << ": ";
  llvm::WithColor::error() << message << "\n";
}

std::vector<FunctionMemory> MemoryCommand::collect(const DocumentCheck &check) {
  std::map<unsigned, MemoryOutcome> byUnit;
  std::vector<Handle> jobs;
  for (unsigned unit : findUnitsWithMemory(check))
    if (check.isReadable(unit))
      jobs.push_back(startMemory(check, unit, /*bufferize=*/true, Lane::Slow,
                                 [&byUnit, unit](auto outcome) {
                                   byUnit[unit] = std::move(outcome);
                                 }));
  check.getSetup().pool->getLoop().runUntil(
      [&] { return byUnit.size() == jobs.size(); });

  std::vector<FunctionMemory> functions;
  for (auto &[unit, outcome] : byUnit) {
    if (!outcome.result) {
      complain(check.getDocument(), check.getOutline().units[unit].span.begin,
               "the analysis " + outcome.failure);
      continue;
    }
    for (FunctionMemory &function : *outcome.result)
      if (!function.isEmpty())
        functions.push_back(std::move(function));
  }
  return functions;
}

int MemoryCommand::run(Environment &environment) {
  // The check is wanted only for its errors and its summaries of callees.
  for (const Rule *rule : getRules())
    if (rule->check || rule->checkBufferization)
      environment.overrides["rules"][rule->name.str()] = "off";
  CheckSetup setup{&environment.pool,
                   loadSettings(path, environment.overrides)};
  if (!setup.settings.errors.empty())
    return reportTrouble(setup.settings.errors.front());
  std::optional<std::string> text = readInput(path);
  if (!text)
    return kExitTrouble;
  auto document = std::make_shared<Document>(std::move(*text));
  auto check = DocumentCheck::start(document, std::move(setup), [] {});
  environment.pool.getLoop().runUntil([&] { return check->isComplete(); });

  // What could not be read is missing from the picture.
  for (const Finding &finding : check->getFindings())
    if (getOrigin(finding) != FindingOrigin::Rule)
      complain(*document, finding.span.begin, finding.message);

  std::vector<FunctionMemory> functions = collect(*check);
  if (format == Format::Json)
    llvm::outs() << renderJson(functions, *document)
                        .dump(2, ' ', false,
                              nlohmann::json::error_handler_t::replace)
                 << "\n";
  else if (format == Format::Svg)
    llvm::outs() << renderSvg(functions, *document);
  else if (functions.empty())
    llvm::outs() << "No function has buffers.\n";
  else
    llvm::outs() << renderText(functions, *document);
  return isIncomplete ? kExitFindings : kExitClean;
}

std::unique_ptr<Command> bufferlens::createMemoryCommand() {
  return std::make_unique<MemoryCommand>();
}
