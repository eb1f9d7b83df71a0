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

void RuleContext::dropUnwanted(function_ref<bool(const Report &)> isSilenced) {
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
    if (earlier && report.unnecessary && earlier->rule != report.rule &&
        earlier->fix != report.fix)
      subsumed.insert(&report);
    else if (report.fix && seen.insert(report.fix.get()).second)
      for (const Rewrite::Step &step : report.fix->rewrite.getSteps())
        if (step.kind == Rewrite::Kind::Erase)
          removedBy.try_emplace(step.op, &report);
  }
  std::deque<Report> kept;
  for (Report &report : reports)
    if (!subsumed.contains(&report))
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

/// Adds what the fix assumes of the ops that it removes, moves or rewrites.
/// Fails if it must not be offered at all.
static LogicalResult vet(Fix &fix, const Subject &subject) {
  for (const Rewrite::Step &step : fix.rewrite.getSteps()) {
    if (step.kind == Rewrite::Kind::Erase && subject.isUnfinished)
      return failure();
    if (fix.keepsBehavior && hidesUninitializedRead(step))
      return failure();
    if (!step.op || step.kind == Rewrite::Kind::SetOperand)
      continue;
    WalkResult result = step.op->walk([&](Operation *op) {
      Knowledge knowledge = getKnowledge(op);
      if (knowledge == Knowledge::Declared)
        fix.assume({Assumption::Op, op});
      return knowledge == Knowledge::Unknown ? WalkResult::interrupt()
                                             : WalkResult::advance();
    });
    if (result.wasInterrupted())
      return failure();
  }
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

void RuleContext::run(Stage stage,
                      function_ref<bool(const Report &)> isSilenced) {
  isRunning = true;
  // A disabled rule still runs, so that the fixes that it shares are withheld.
  for (const Rule *rule : getRules()) {
    bool needsAllUses =
        rule->category == Category::Waste || rule->category == Category::Leak;
    auto *check =
        stage == Stage::Buffers ? rule->check : rule->checkBufferization;
    if (check && !(needsAllUses && subject.isUnfinished))
      check(*this);
  }
  isRunning = false;
  dropUnwanted(isSilenced);
  dropSubsumed();
  vetFixes();
}

SmallVector<const Fix *> RuleContext::getFixes(bool safe) const {
  SetVector<const Fix *> fixes;
  for (const Report &report : reports)
    if (report.fix && report.fix->isSafe() == safe)
      fixes.insert(report.fix.get());
  return SmallVector<const Fix *>(fixes.getArrayRef());
}
