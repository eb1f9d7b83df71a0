#include "Rules/Rule.h"

#include "Buffers/Uninitialized.h"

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

bool RuleContext::isSilenced(const Rule &rule, Operation *op) const {
  return subject.options.disabledRules.contains(std::string_view(rule.name)) ||
         (isIgnored && isIgnored(rule, op));
}

void RuleContext::dropUnwanted() {
  DenseSet<const Fix *> withheld;
  std::erase_if(reports, [&](const Report &report) {
    bool drop = isSilenced(*report.rule, report.op);
    if (drop)
      withheld.insert(report.fix.get());
    return drop;
  });
  for (Report &report : reports)
    if (withheld.contains(report.fix.get()))
      report.fix = nullptr;
  DenseSet<std::pair<const Rule *, StringRef>> topics;
  std::erase_if(reports, [&](const Report &report) {
    return (report.isSecondary && !report.fix) ||
           (!report.topic.empty() &&
            !topics.insert({report.rule, report.topic}).second);
  });
}

/// An op that the fix of an earlier rule removes need not be called unnecessary
/// again.
void RuleContext::dropSubsumed() {
  DenseMap<Operation *, const Report *> removedBy;
  DenseSet<const Fix *> seen;
  DenseSet<const Report *> subsumed;
  for (const Report &report : reports) {
    const Report *earlier = removedBy.lookup(report.op);
    if (earlier && (report.unnecessary || report.rule->isSlow) &&
        earlier->rule != report.rule && earlier->fix != report.fix)
      subsumed.insert(&report);
    else if (report.fix && !report.rule->isSlow &&
             seen.insert(report.fix.get()).second)
      for (const Rewrite::Step &step : report.fix->rewrite.getSteps())
        if (step.kind == Rewrite::Kind::Erase)
          removedBy.try_emplace(step.op, &report);
  }
  // Nor is a sum shown whose parts are all gone.
  DenseMap<const Fix *, bool> hasParts;
  for (const Report &report : reports)
    if (report.sum)
      hasParts[report.sum] |= !subsumed.contains(&report);
  std::deque<Report> kept;
  for (Report &report : reports)
    if (!subsumed.contains(&report) &&
        hasParts.lookup_or(report.fix.get(), true))
      kept.push_back(std::move(report));
  reports = std::move(kept);
}

/// Whether the step gives other contents to an op that reads an empty tensor.
static bool hidesUninitializedRead(const Rewrite::Step &step) {
  auto isRead = [](OpOperand &use) {
    return isUndefinedTensor(use.get()) && mayBeReadUndefined(use);
  };
  if (step.kind == Rewrite::Kind::SetOperand)
    return isRead(step.op->getOpOperand(step.operandNumber));
  if (step.kind == Rewrite::Kind::ReplaceUses)
    return llvm::any_of(step.from.getUses(), isRead);
  return step.kind == Rewrite::Kind::Replace &&
         llvm::any_of(step.op->getUses(), isRead);
}

/// Fails if the fix must not be offered at all.
static LogicalResult vet(Fix &fix, const Subject &subject) {
  auto erases = [](const Rewrite::Step &step) {
    return step.kind == Rewrite::Kind::Erase;
  };
  if (failed(fix.assumeOpsAreKnown()) ||
      (subject.isUnfinished && llvm::any_of(fix.rewrite.getSteps(), erases)) ||
      (fix.keepsBehavior &&
       llvm::any_of(fix.rewrite.getSteps(), hidesUninitializedRead)))
    return failure();
  if (subject.options.isTextTested && fix.keepsBehavior)
    fix.assume({Assumption::TestedText});
  if (fix.assumption)
    fix.title += ", assuming that " + fix.assumption.describe();
  return success();
}

void RuleContext::vetFixes() {
  DenseMap<const Fix *, bool> isOffered;
  for (Report &report : reports) {
    if (!report.fix)
      continue;
    auto [verdict, isNew] = isOffered.try_emplace(report.fix.get());
    if (isNew)
      verdict->second = succeeded(vet(*report.fix, subject));
    if (!verdict->second)
      report.fix = nullptr;
    else if (Assumption open = report.fix->assumption; open.op)
      report.note(open.op, "the fix assumes that " + open.describe());
  }
}

void RuleContext::run(Stage stage, IsIgnored ignores) {
  isIgnored = ignores;
  isRunning = true;
  // A disabled rule still runs, so that the fixes that it shares are withheld.
  for (const Rule *rule : getRules()) {
    bool needsAllUses =
        rule->category == Category::Waste || rule->category == Category::Leak;
    auto *check =
        stage == Stage::Buffers ? rule->check : rule->checkBufferization;
    bool isSkipped = rule->isSlow && stage == Stage::Buffers &&
                     subject.options.skipsSlowRules;
    if (check && !isSkipped && !(needsAllUses && subject.isUnfinished))
      check(*this);
  }
  isRunning = false;
  dropUnwanted();
  isIgnored = nullptr;
  dropSubsumed();
  vetFixes();
}

SmallVector<const Fix *> RuleContext::getFixes(bool safe, bool summedUp) const {
  SetVector<const Fix *> fixes;
  for (const Report &report : reports)
    if (report.fix && report.fix->isSafe() == safe &&
        (report.sum != nullptr) == summedUp)
      fixes.insert(report.fix.get());
  return SmallVector<const Fix *>(fixes.getArrayRef());
}
