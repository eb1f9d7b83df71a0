#include "Rules/Rule.h"

using namespace bufferlens;

ArrayRef<const Rule *> bufferlens::getRules() {
  static const std::vector<const Rule *> rules = {
#define BUFFERLENS_RULE(variable) &(variable),
#include "Rules/Rules.def"
  };
  return rules;
}

const Rule *bufferlens::findRule(StringRef name) {
  const auto *found = llvm::find_if(
      getRules(), [&](const Rule *rule) { return rule->name == name; });
  return found == getRules().end() ? nullptr : *found;
}

bool bufferlens::isExplainedByRule(Operation *op) {
  return llvm::any_of(getRules(), [&](const Rule *rule) {
    return rule->explains && rule->explains(op);
  });
}

void RuleContext::run(Stage stage,
                      function_ref<bool(const Report &)> isSilenced) {
  // A disabled rule still runs, since its check may report for other rules.
  for (const Rule *rule : getRules())
    if (rule->check && rule->stage == stage)
      rule->check(*this);

  DenseSet<const Fix *> withheld;
  std::erase_if(reports, [&](const Report &report) {
    bool drop = subject.options.disabledRules.contains(
                    std::string_view(report.rule->name)) ||
                (isSilenced && isSilenced(report));
    if (drop)
      withheld.insert(report.fix.get());
    return drop;
  });
  for (Report &report : reports)
    if (withheld.contains(report.fix.get()))
      report.fix = nullptr;
}

SmallVector<const Fix *> RuleContext::getFixes(bool safe) const {
  SetVector<const Fix *> fixes;
  for (const Report &report : reports)
    if (report.fix && report.fix->safe == safe)
      fixes.insert(report.fix.get());
  return SmallVector<const Fix *>(fixes.getArrayRef());
}
