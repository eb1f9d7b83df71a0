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

void RuleContext::run(Stage stage) {
  auto isDisabled = [&](const Rule *rule) {
    return subject.options.disabledRules.contains(std::string_view(rule->name));
  };
  // A disabled rule still runs, since its check may report for other rules.
  for (const Rule *rule : getRules())
    if (rule->check && rule->stage == stage)
      rule->check(*this);

  DenseSet<const Fix *> withheld;
  for (const Report &report : reports)
    if (report.fix && isDisabled(report.rule))
      withheld.insert(report.fix.get());
  std::erase_if(reports, [&](const Report &r) { return isDisabled(r.rule); });
  for (Report &report : reports)
    if (withheld.contains(report.fix.get()))
      report.fix = nullptr;
}
