#include "Rules/Waste/MemoryPlan.h"

#include "Buffers/Accesses.h"
#include "Rewrite/Compatibility.h"
#include "Rules/Waste/Survey.h"
#include "Support/Words.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

/// Keeps a plan near-linear. What is left by then is found by the next plan.
static constexpr unsigned kMaxSurveys = 64;

namespace {
struct Phase {
  Finder find;
  /// Its fixes build on each other. Of the others, those that conflict wait for
  /// the next survey.
  bool isCumulative = false;
};
} // namespace

/// A buffer's live range is made tight before any phase that weighs the peak,
/// and buffers are shared only once it is known which of them are needed.
static constexpr Phase kPhases[] = {
    {findRefills},
    {findDeadWrites, /*isCumulative=*/true},
    {findEmptiedBuffers},
    {findInPlaceUpdates, /*isCumulative=*/true},
    {findLateDeallocs},
    {findEarlyAllocations},
    {findWritesIntoSlices},
    {findLateDeallocs},
    {findDeadBuffersToReuse, /*isCumulative=*/true},
    {findReplacedCarriedBuffers},
    {findAllocationsInLoops}};

static MemoryCost measure(Survey &survey) {
  MemoryCost cost{survey.getLiveBytes().peak};
  DenseSet<Operation *> writers;
  DenseSet<Value> made;
  for (const Event &event : survey.trace.events) {
    const Buffer &buffer = survey.trace.buffers[event.buffer];
    bool allocates = event.action == Action::Allocate &&
                     buffer.storage == Storage::Heap &&
                     made.insert(buffer.origin).second;
    cost.allocations += allocates;
    cost.allocationsInLoops += allocates && event.loopRun != 0;
    if ((allocates || event.action == Action::Write) &&
        writers.insert(event.op).second) {
      cost.copies += copiesBuffer(event.op);
      cost.writes += !allocates;
    }
  }
  return cost;
}

std::string bufferlens::describeSavings(const MemoryCost &before,
                                        const MemoryCost &after) {
  SmallVector<std::string> parts;
  auto compare = [&](size_t from, size_t to, StringRef noun,
                     StringRef where = "") {
    if (to < from)
      parts.push_back(countOf(from, noun) + where.str() + " could be " +
                      std::to_string(to));
  };
  MemoryAmount from = before.peak.amount;
  MemoryAmount to = after.peak.amount;
  if (to.bytes < from.bytes && to.str() != from.str())
    parts.push_back("peak " + from.str() + " could be " + to.str());
  else if (to.bytes == from.bytes)
    compare(from.dynamic, to.dynamic, "buffer", " of dynamic size at the peak");
  compare(before.allocations, after.allocations, "allocation");
  compare(before.allocationsInLoops, after.allocationsInLoops, "allocation",
          " in loops");
  compare(before.copies, after.copies, "copy");
  if (parts.empty())
    compare(before.writes, after.writes, "write");
  return llvm::join(parts, "; ");
}

static Rewrite combine(const std::deque<Report> &reports, bool isCumulative) {
  SmallVector<const Fix *> fixes;
  for (const Report &report : reports)
    fixes.push_back(report.fix.get());
  return combineFixes(isCumulative ? fixes : selectCompatible(fixes));
}

static void makePlan(RuleContext &context, MemoryPlan &plan, Survey &original) {
  MemoryCost before = measure(original);
  Draft draft(plan.function);
  std::unique_ptr<FunctionModel> model;
  std::optional<Survey> survey;
  auto takeSurvey = [&] {
    survey.reset();
    model = context.getAnalysis<BufferModel>().analyzeCopy(
        draft.getCopy()->getRegion(0), plan.function);
    survey.emplace(context, plan.function, *model, &draft);
    survey->originalPeak = before.peak.amount.bytes;
  };
  takeSurvey();

  // It is done when every phase has come up empty on the same survey.
  size_t idle = 0;
  for (unsigned phase = 0, surveys = 1; idle < std::size(kPhases) &&
                                        surveys < kMaxSurveys &&
                                        model->trace.isExhaustive();) {
    kPhases[phase].find(*survey);
    if (survey->reports.empty()) {
      ++idle;
      phase = (phase + 1) % std::size(kPhases);
      continue;
    }
    if (failed(
            draft.apply(combine(survey->reports, kPhases[phase].isCumulative))))
      return;
    takeSurvey();
    ++surveys;
    idle = 0;
  }

  MemoryCost after = measure(*survey);
  if (!model->trace.isExhaustive() || describeSavings(before, after).empty())
    return;
  plan.fix =
      std::make_shared<Fix>(Fix{"plan the memory of this function",
                                /*keepsBehavior=*/true, draft.getRewrite()});
  // It rests on all that any other fix could change.
  for (const Buffer &buffer : original.trace.buffers)
    if (buffer.origin)
      plan.fix->changes.push_back(buffer.origin);
  plan.before = std::move(before);
  plan.after = std::move(after);
  plan.after.peak.op = nullptr;
  plan.after.peak.buffers.clear();
}

MemoryPlans::MemoryPlans(RuleContext &context) {
  for (FunctionModel *model :
       context.getAnalysis<BufferModel>().getFunctions()) {
    if (!model->trace.isExhaustive() || model->trace.buffers.size() == 1)
      continue;
    MemoryPlan &plan =
        emplace_back(MemoryPlan{model->trace.body->getParentOp()});
    Survey survey(context, plan.function, *model);
    for (Finder find :
         {findRefills, findWritesIntoSlices, findDeadWrites, findInPlaceUpdates,
          findDeadBuffersToReuse, findReplacedCarriedBuffers,
          findAllocationsInLoops, findLateDeallocs, findEarlyAllocations})
      find(survey);
    if (isa<func::FuncOp>(plan.function) &&
        !context.isSilenced(kExcessMemory, plan.function) &&
        llvm::any_of(survey.reports,
                     [](const Report &r) { return r.fix->isSafe(); }))
      makePlan(context, plan, survey);
    plan.savings = std::move(survey.reports);
  }
}

void bufferlens::reportSavings(RuleContext &context, const Rule &rule) {
  DenseSet<Operation *> reported;
  for (const MemoryPlan &plan : context.getAnalysis<MemoryPlans>()) {
    for (const Report &saving : plan.savings) {
      if (saving.rule != &rule || !reported.insert(saving.op).second)
        continue;
      Report &report = context.report(rule, saving.op, "") = saving;
      report.isSummedUp = plan.fix && saving.fix->isSafe();
    }
  }
}
