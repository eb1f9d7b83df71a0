#include "Rules/Waste/MemoryPlan.h"

#include "Buffers/Accesses.h"
#include "Rewrite/Compatibility.h"
#include "Rules/Waste/Survey.h"
#include "Support/Words.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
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

namespace {
/// Runs the phases on a draft of one function.
class Planner {
public:
  Planner(RuleContext &context, Survey &original);

  /// What the finished draft takes; nothing if it is not to be trusted.
  std::optional<MemoryCost> run(bool splits);

  Draft draft;
  bool hasSplit = false;

private:
  void takeSurvey();
  /// Returns whether the draft has changed.
  bool runOnce(const Phase &phase);

  RuleContext &context;
  Operation *function;
  uint64_t peak;
  /// The origins of the buffers whose faults the plan must not hide.
  DenseSet<Value> faulty;
  std::unique_ptr<FunctionModel> model;
  std::optional<Survey> survey;
  unsigned numSurveys = 0;
  bool isSound = true;
};
} // namespace

Planner::Planner(RuleContext &context, Survey &original)
    : draft(original.function), context(context), function(original.function),
      peak(original.getLiveBytes().peak.amount.bytes) {
  for (const Buffer &buffer : llvm::drop_begin(original.trace.buffers))
    if (buffer.isFaulty)
      faulty.insert(buffer.origin);
}

void Planner::takeSurvey() {
  survey.reset();
  model = context.getAnalysis<BufferModel>().analyzeCopy(
      draft.getCopy()->getRegion(0), function);
  for (Buffer &buffer : llvm::drop_begin(model->trace.buffers))
    buffer.isFaulty =
        !faulty.empty() && faulty.contains(draft.getOriginal(buffer.origin));
  survey.emplace(context, function, *model, &draft);
  survey->originalPeak = peak;
  isSound &= model->trace.isComplete();
  ++numSurveys;
}

bool Planner::runOnce(const Phase &phase) {
  if (!isSound || numSurveys == kMaxSurveys)
    return false;
  phase.find(*survey);
  if (survey->reports.empty())
    return false;
  isSound =
      succeeded(draft.apply(combine(survey->reports, phase.isCumulative)));
  takeSurvey();
  return true;
}

std::optional<MemoryCost> Planner::run(bool splits) {
  takeSurvey();
  // It is done when every phase has come up empty on the same survey.
  for (size_t phase = 0, idle = 0; idle < std::size(kPhases);) {
    // Once only, since a later phase joins live ranges again.
    if (kPhases[phase].find == findInPlaceUpdates &&
        std::exchange(splits, false) &&
        runOnce({findLiveRangesToSplit, /*isCumulative=*/true})) {
      hasSplit = true;
      idle = 0;
    }
    if (runOnce(kPhases[phase])) {
      idle = 0;
      continue;
    }
    ++idle;
    phase = (phase + 1) % std::size(kPhases);
  }
  return isSound ? std::optional(measure(*survey)) : std::nullopt;
}

static void makePlan(RuleContext &context, MemoryPlan &plan, Survey &original) {
  MemoryCost before = measure(original);
  std::optional<Planner> planner;
  std::optional<MemoryCost> after;
  for (bool splits : {true, false}) {
    after = planner.emplace(context, original).run(splits);
    if (!after || !planner->hasSplit ||
        (after->allocations <= before.allocations &&
         after->peak.amount < before.peak.amount))
      break;
  }
  if (!after || describeSavings(before, *after).empty() ||
      (after->peak.amount.bytes > before.peak.amount.bytes &&
       after->peak.amount.dynamic >= before.peak.amount.dynamic))
    return;
  plan.fix = std::make_shared<Fix>(Fix{"plan the memory of this function",
                                       /*keepsBehavior=*/true,
                                       planner->draft.getRewrite()});
  // It rests on all that any other fix could change.
  for (const Buffer &buffer : original.trace.buffers)
    if (buffer.origin)
      plan.fix->changes.push_back(buffer.origin);
  plan.before = std::move(before);
  plan.after = std::move(*after);
  plan.after.peak.op = nullptr;
  plan.after.peak.buffers.clear();
}

MemoryPlans::MemoryPlans(RuleContext &context) {
  context.getSubject()
      .root->getContext()
      ->getOrLoadDialect<arith::ArithDialect>();
  for (FunctionModel *model :
       context.getAnalysis<BufferModel>().getFunctions()) {
    if (!model->trace.isComplete() || model->trace.buffers.size() == 1)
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
      report.sum = saving.fix->isSafe() ? plan.fix.get() : nullptr;
    }
  }
}
