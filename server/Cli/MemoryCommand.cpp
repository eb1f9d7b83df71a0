// `bufferlens memory`
#include "Cli/BytecodeInput.h"
#include "Cli/Command.h"
#include "Engine/FindingOrigin.h"
#include "Engine/MemoryTask.h"
#include "Memory/Render.h"
#include "Support/Bytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <cmath>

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
  raw_ostream &locate(const Document &document, size_t offset) const;
  void checkPeak(const FunctionMemory &memory, const Document &document,
                 uint64_t limit);
  void complain(const Document &document, size_t offset, const Twine &message);

  cl::opt<std::string> path{cl::Positional, cl::Required,
                            cl::desc("<file or ->"), cl::sub(subcommand),
                            cl::cat(getFlagCategory())};
  cl::opt<Format> format{
      "format", cl::desc("How to print it"),
      cl::values(
          clEnumValN(Format::Text, "text", "The largest buffers, a line each"),
          clEnumValN(Format::Json, "json", "One array of functions"),
          clEnumValN(Format::Svg, "svg", "A timeline")),
      cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<bool> listsAll{"all", cl::desc("In text, list every buffer"),
                         cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<std::string> maxPeak{
      "max-peak", cl::value_desc("size"),
      cl::desc("Exit with 1 if a function's peak is above this, such as 64MiB"),
      cl::sub(subcommand), cl::cat(getFlagCategory())};
  bool hasErrors = false;
};
} // namespace

/// Reads such as "4096", "1.5 MiB", "64M" or "2GB".
static std::optional<uint64_t> parseSize(StringRef text) {
  StringRef digits =
      text.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  std::string lower = text.drop_front(digits.size()).trim().lower();
  StringRef unit = lower;
  double base = unit.size() == 2 && unit.ends_with("b") ? 1000 : 1024;
  if (unit.size() != 3 || !unit.consume_back("ib"))
    unit.consume_back("b");
  size_t prefix = StringRef("kmgt").find(unit);
  double number = 0;
  if (digits.getAsDouble(number) || unit.size() > 1 ||
      prefix == StringRef::npos)
    return std::nullopt;
  double bytes = number * std::pow(base, unit.empty() ? 0 : prefix + 1);
  return bytes < 0x1p64 ? static_cast<uint64_t>(bytes) : UINT64_MAX;
}

raw_ostream &MemoryCommand::locate(const Document &document,
                                   size_t offset) const {
  return llvm::errs() << (path == "-" ? "<stdin>" : path.getValue()) << ":"
                      << getLine(document, offset) << ": ";
}

void MemoryCommand::complain(const Document &document, size_t offset,
                             const Twine &message) {
  hasErrors = true;
  llvm::WithColor::error(locate(document, offset)) << message << "\n";
}

void MemoryCommand::checkPeak(const FunctionMemory &memory,
                              const Document &document, uint64_t limit) {
  MemoryAmount peak = memory.getPeak();
  // Rounded sizes may look the same.
  auto spell = [](uint64_t bytes) {
    return formatBytes(bytes) +
           (bytes < 1024 ? "" : " (" + std::to_string(bytes) + " bytes)");
  };
  if (peak.bytes > limit)
    complain(document, memory.moments[memory.peak].offset,
             "the peak of " + memory.function +
                 (memory.accuracy == Accuracy::AtMost ? " may be " : " is ") +
                 (peak.dynamic || memory.accuracy == Accuracy::Unknown
                      ? "at least "
                      : "") +
                 spell(peak.bytes) + ", above the limit of " + spell(limit));
  else if (peak.dynamic || memory.accuracy == Accuracy::Unknown)
    llvm::WithColor::warning(locate(document, memory.offset))
        << "the peak of " << memory.function << " is "
        << (memory.accuracy == Accuracy::Unknown ? "unknown" : peak.str())
        << ", so it may be above the limit\n";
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
  std::optional<uint64_t> limit = parseSize(maxPeak);
  if (maxPeak.getNumOccurrences() && !limit)
    return reportTrouble(
        "--max-peak takes a size, such as 4096 or 64MiB, not '" + maxPeak +
        "'");
  // The check is wanted only for its errors, its summaries of callees, and the
  // plan that its rules on waste make, which also removes unused buffers.
  for (const Rule *rule : getRules())
    if ((rule->check || rule->checkBufferization) && !rule->isSlow &&
        rule != &kUnusedAlloc)
      environment.overrides["rules"][rule->name.str()] = "off";
  CheckSetup setup{&environment.pool,
                   loadSettings(path, environment.overrides)};
  if (!setup.settings.errors.empty())
    return reportTrouble(setup.settings.errors.front());
  std::optional<std::string> text = readInput(path);
  if (text)
    text = decodeInput(std::move(*text), path, environment.pool);
  if (!text)
    return kExitTrouble;
  setup.catalog = environment.dialects.getCatalog(setup.settings);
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
    llvm::outs() << renderText(functions, *document, listsAll);
  llvm::outs().flush();
  if (limit)
    for (const FunctionMemory &function : functions)
      checkPeak(function, *document, *limit);
  return hasErrors ? kExitFindings : kExitClean;
}

std::unique_ptr<Command> bufferlens::createMemoryCommand() {
  return std::make_unique<MemoryCommand>();
}
