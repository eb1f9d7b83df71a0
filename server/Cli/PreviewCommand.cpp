// `bufferlens preview`
#include "Cli/BytecodeInput.h"
#include "Cli/Command.h"
#include "Engine/PreviewTask.h"
#include "Preview/StepListing.h"

#include "llvm/Support/WithColor.h"

using namespace bufferlens;
namespace cl = llvm::cl;

namespace {
class PreviewCommand : public Command {
public:
  PreviewCommand() : Command("preview", "Print the IR after a pipeline") {}

  int run(Environment &environment) override;

private:
  llvm::Error selectScope(const Document &document, PreviewPlan &plan) const;
  void print(const Preview &preview) const;
  std::string getName() const {
    return path == "-" ? "<stdin>" : path.getValue();
  }

  cl::opt<std::string> path{cl::Positional, cl::Required,
                            cl::desc("<file or ->"), cl::sub(subcommand),
                            cl::cat(getFlagCategory())};
  cl::opt<std::string> pipeline{
      "pipeline",
      cl::init("canonicalize"),
      cl::desc("canonicalize (the default), cleanup, pack, bufferize, "
               "bufferize-dealloc, dealloc, run-line, or a textual pipeline"),
      cl::value_desc("passes"),
      cl::sub(subcommand),
      cl::cat(getFlagCategory())};
  cl::opt<bool> diff{"diff", cl::desc("Print only what the passes change"),
                     cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<bool> steps{"steps", cl::desc("Print the IR after each pass"),
                      cl::sub(subcommand), cl::cat(getFlagCategory())};
  cl::opt<std::string> function{"function", cl::desc("Show only this function"),
                                cl::value_desc("name"), cl::sub(subcommand),
                                cl::cat(getFlagCategory())};
  cl::opt<unsigned> split{"split",
                          cl::desc("Show only this split, counted from 1"),
                          cl::value_desc("number"), cl::sub(subcommand),
                          cl::cat(getFlagCategory())};
  cl::opt<double> timeLimit{"time-limit",
                            cl::desc("Stop after this long; 30 by default"),
                            cl::value_desc("seconds"), cl::sub(subcommand),
                            cl::cat(getFlagCategory())};
};
} // namespace

llvm::Error PreviewCommand::selectScope(const Document &document,
                                        PreviewPlan &plan) const {
  ArrayRef<Split> splits = document.getOutline().splits;
  if (split.getNumOccurrences() > 0) {
    if (split == 0 || split > splits.size())
      return llvm::createStringError("--split takes a number from 1 to " +
                                     Twine(splits.size()) + " for this file");
    splits = splits.slice(split - 1, 1);
  }
  if (function.getNumOccurrences() == 0) {
    plan.selectSplits(document, splits);
    return llvm::Error::success();
  }
  StringRef name = function;
  name.consume_front("@");
  std::optional<unsigned> item = findFunctionNamed(document, splits, name);
  if (!item)
    return llvm::createStringError("there is no function '@" + name +
                                   "' with a body");
  plan.selectFunction(document, *item);
  return llvm::Error::success();
}

void PreviewCommand::print(const Preview &preview) const {
  if (steps)
    printSteps(llvm::outs(), preview, diff);
  else if (diff)
    llvm::outs() << diffStates(preview.input.printed, preview.after,
                               getName() + " (before)", getName() + " (after)");
  else
    llvm::outs() << preview.after.text;
  llvm::outs().flush();

  auto getPlace = [&](SourceLine line) {
    return line ? getName() + ":" + std::to_string(*line + 1) : getName();
  };
  for (const Fault &fault : preview.faults)
    llvm::WithColor::warning(llvm::errs(), getPlace(fault.line))
        << "after '" << fault.pass << "', " << fault.message << " ["
        << fault.rule << "]\n";
  for (const PreviewError &error : preview.errors)
    llvm::WithColor::error(llvm::errs(), getPlace(error.line))
        << error.message << "\n";
}

int PreviewCommand::run(Environment &environment) {
  if (timeLimit.getNumOccurrences() > 0)
    environment.overrides["preview"]["timeLimit"] = timeLimit.getValue();
  Settings settings = loadSettings(path, environment.overrides);
  if (!settings.errors.empty())
    return reportTrouble(settings.errors.front());
  std::optional<std::string> text = readInput(path);
  if (text)
    text = decodeInput(std::move(*text), path, environment.pool);
  if (!text)
    return kExitTrouble;

  Document document(std::move(*text));
  llvm::Expected<PreviewPlan> plan =
      PreviewPlan::create(document, settings, pipeline);
  if (llvm::Error error =
          plan ? selectScope(document, *plan) : plan.takeError())
    return reportTrouble(llvm::toString(std::move(error)));
  plan->keepsSteps = steps;

  std::optional<Preview> preview;
  Handle task = startPreview(environment.pool, std::move(*plan),
                             [&](Preview done) { preview = std::move(done); });
  environment.pool.getLoop().runUntil([&] { return preview.has_value(); });
  print(*preview);
  return preview->errors.empty() ? kExitClean : kExitFindings;
}

std::unique_ptr<Command> bufferlens::createPreviewCommand() {
  return std::make_unique<PreviewCommand>();
}
