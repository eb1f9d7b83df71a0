// `bufferlens explain`
#include "Cli/Command.h"
#include "Rules/Explanation.h"

#include "llvm/Support/Format.h"

using namespace bufferlens;
namespace cl = llvm::cl;

namespace {
class ExplainCommand : public Command {
public:
  ExplainCommand() : Command("explain", "Describe a rule, or list them all") {}

  int run(Environment &) override {
    if (name.empty()) {
      for (const Rule *rule : getRules())
        llvm::outs() << llvm::left_justify(rule->name, 24)
                     << llvm::left_justify(getSeverityName(rule->severity), 13)
                     << rule->summary << "\n";
      return kExitClean;
    }
    const Rule *rule = findRule(name);
    if (!rule)
      return reportTrouble("there is no rule '" + name +
                           "'; `bufferlens explain` lists them");
    llvm::outs() << explainRule(*rule);
    return kExitClean;
  }

private:
  cl::opt<std::string> name{cl::Positional, cl::desc("[rule]"),
                            cl::sub(subcommand), cl::cat(getFlagCategory())};
};
} // namespace

std::unique_ptr<Command> bufferlens::createExplainCommand() {
  return std::make_unique<ExplainCommand>();
}
