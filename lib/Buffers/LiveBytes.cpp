#include "Buffers/LiveBytes.h"

#include "Support/Bytes.h"

#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/MathExtras.h"

#include <map>

using namespace bufferlens;

/// Independent branches that each keep a buffer double the number of totals.
static constexpr size_t kMaxTotals = 64;
static constexpr size_t kStepsPerEvent = 400;

std::string MemoryAmount::str() const {
  if (!dynamic)
    return formatBytes(bytes);
  return bytes ? formatBytes(bytes) + " + dynamic" : "dynamic";
}

MemoryAmount MemoryAmount::operator+(MemoryAmount other) const {
  return {llvm::SaturatingAdd(bytes, other.bytes), dynamic + other.dynamic};
}

/// Structured ops, such as `linalg.generic`, become loops.
static bool repeatsItsBody(Operation *op) {
  return isa<LoopLikeOpInterface, DestinationStyleOpInterface>(op);
}

Operation *bufferlens::getStackScope(Value allocation) {
  Operation *scope = allocation.getDefiningOp()->getParentOp();
  while ((!scope->hasTrait<OpTrait::AutomaticAllocationScope>() ||
          repeatsItsBody(scope)) &&
         scope->getParentOp())
    scope = scope->getParentOp();
  return scope;
}

/// Whether a loop lies between a stack allocation and its scope.
static bool growsStack(const Trace &trace, const Event &allocation) {
  if (allocation.loopRun == 0)
    return false;
  Operation *scope = getStackScope(allocation.value);
  if (scope->isAncestor(trace.body->getParentOp()))
    return true;
  for (Operation *op = allocation.op; op != scope; op = op->getParentOp())
    if ((op != allocation.op && repeatsItsBody(op)) ||
        !op->getBlock()->isEntryBlock())
      return true;
  return false;
}

static bool isRepeated(const Trace &trace, unsigned run) {
  while (run != 0 && !trace.loopRuns[run].repeats)
    run = trace.loopRuns[run].parent;
  return run != 0;
}

namespace {

/// Replays a trace, and keeps the paths on which each total is held.
class Counter {
public:
  struct Options {
    bool countsHeap = true;
    bool recordsOps = false;
    bool followsPaths = true;
  };

  Counter(Trace &trace, Options options)
      : trace(trace), options(options), held(trace.buffers.size()),
        pilesUp(trace.buffers.size()) {}

  /// Fails if the conditions ran out of budget.
  std::optional<LiveBytes> run();

private:
  Cond getPathsThatLose(BufferId id) const;
  void findPiles();
  MemoryAmount weigh(BufferId id) const;
  void shift(Cond paths, function_ref<MemoryAmount(MemoryAmount)> change);
  void hold(BufferId id, Cond paths);
  void allocate(const Event &event, Cond paths);
  void release(BufferId id, Cond paths);
  MemoryAmount getMost(Cond paths) const;
  void notePeak(Operation *op, Cond paths);
  void listBuffersAtPeak();

  Trace &trace;
  Options options;
  LiveBytes live;
  /// The conditions are disjoint, and together cover every path.
  std::map<MemoryAmount, Cond> totals = {{{}, Cond::always()}};
  std::vector<Cond> held;
  llvm::BitVector pilesUp;
  SmallVector<std::pair<Operation *, BufferId>> stack;
  /// The latest buffer of each origin.
  DenseMap<Value, BufferId> latest;

  /// Each change of `held`, from which the state at the peak is rebuilt.
  std::vector<std::pair<BufferId, Cond>> changes;
  size_t changesAtPeak = 0;
  MemoryAmount totalAtPeak;
  Cond pathsAtPeak;
};

} // namespace

Cond Counter::getPathsThatLose(BufferId id) const {
  const Buffer &buffer = trace.buffers[id];
  if (options.followsPaths)
    return buffer.born - buffer.freed - buffer.returned;
  return Cond::constant(buffer.freed.isNever() && buffer.returned.isNever());
}

/// A heap buffer piles up if some path never frees it, and goes on to make
/// another. The last one that a loop carries out is only a single leak.
void Counter::findPiles() {
  DenseMap<Value, Cond> madeLater;
  for (const Event &event : llvm::reverse(trace.events)) {
    if (event.action != Action::Allocate || event.loopRun == 0)
      continue;
    if (trace.buffers[event.buffer].storage == Storage::Stack) {
      pilesUp[event.buffer] = growsStack(trace, event);
    } else if (options.countsHeap) {
      Cond &later = madeLater[event.value];
      pilesUp[event.buffer] =
          getPathsThatLose(event.buffer)
              .meets(isRepeated(trace, event.loopRun) ? Cond::always() : later);
      later |= options.followsPaths ? event.when : Cond::always();
    }
    if (pilesUp[event.buffer])
      live.pilingUp.insert(event.value);
  }
}

MemoryAmount Counter::weigh(BufferId id) const {
  Value origin = trace.buffers[id].origin;
  std::optional<uint64_t> bytes = getStaticBytes(origin.getType());
  return {bytes.value_or(0), !bytes || live.pilingUp.contains(origin)};
}

void Counter::shift(Cond paths,
                    function_ref<MemoryAmount(MemoryAmount)> change) {
  for (auto [total, when] : std::exchange(totals, {})) {
    if (Cond moved = when & paths; !moved.isNever())
      totals[change(total)] |= moved;
    if (Cond kept = when - paths; !kept.isNever())
      totals[total] |= kept;
  }
  while (totals.size() > kMaxTotals) {
    auto least = totals.extract(totals.begin());
    auto next = totals.extract(totals.begin());
    next.key().dynamic = std::max(next.key().dynamic, least.key().dynamic);
    totals[next.key()] |= least.mapped() | next.mapped();
    live.peak.isExact = false;
  }
}

void Counter::hold(BufferId id, Cond paths) {
  held[id] = paths;
  changes.emplace_back(id, paths);
}

void Counter::allocate(const Event &event, Cond paths) {
  BufferId id = event.buffer;
  // A pile counts once, however many iterations were followed.
  BufferId previous = std::exchange(latest[event.value], id);
  if (trace.buffers[id].storage == Storage::Stack) {
    release(previous, paths);
    stack.emplace_back(getStackScope(event.value), id);
  } else if (pilesUp[previous]) {
    release(previous, paths & getPathsThatLose(previous));
  }
  hold(id, paths);
  shift(paths, [size = weigh(id)](MemoryAmount total) { return total + size; });
  notePeak(event.op, paths);
}

void Counter::release(BufferId id, Cond paths) {
  paths = paths & held[id];
  if (paths.isNever())
    return;
  hold(id, held[id] - paths);
  shift(paths, [size = weigh(id)](MemoryAmount total) {
    return MemoryAmount{total.bytes - std::min(total.bytes, size.bytes),
                        total.dynamic - std::min(total.dynamic, size.dynamic)};
  });
}

MemoryAmount Counter::getMost(Cond paths) const {
  MemoryAmount most;
  for (auto [total, when] : totals)
    if (when.meets(paths))
      most = {total.bytes, std::max(most.dynamic, total.dynamic)};
  return most;
}

void Counter::notePeak(Operation *op, Cond paths) {
  Peak &peak = live.peak;
  for (auto [total, when] : totals) {
    if (!when.meets(paths))
      continue;
    peak.amount = {std::max(peak.amount.bytes, total.bytes),
                   std::max(peak.amount.dynamic, total.dynamic)};
    if (peak.op && total <= totalAtPeak)
      continue;
    peak.op = op;
    totalAtPeak = total;
    pathsAtPeak = when & paths;
    changesAtPeak = changes.size();
  }
}

/// Several paths may reach the same total with other buffers, so this narrows
/// them down as it goes.
void Counter::listBuffersAtPeak() {
  held.assign(held.size(), Cond());
  for (auto [id, paths] : ArrayRef(changes).take_front(changesAtPeak))
    held[id] = paths;
  for (auto [buffer, paths] : llvm::zip_equal(trace.buffers, held))
    if (paths.meets(pathsAtPeak)) {
      pathsAtPeak = pathsAtPeak & paths;
      live.peak.buffers.push_back(buffer.origin);
    }
}

std::optional<LiveBytes> Counter::run() {
  trace.conditions.setBudget(Trace::kBaseSteps +
                             kStepsPerEvent * trace.events.size());
  findPiles();
  for (auto [id, event] : llvm::enumerate(trace.events)) {
    const Buffer &buffer = trace.buffers[event.buffer];
    Cond when = options.followsPaths ? event.when : Cond::always();
    Cond reach = options.followsPaths ? event.reach : Cond::always();
    while (!stack.empty() && !stack.back().first->isProperAncestor(event.op))
      release(stack.pop_back_val().second, Cond::always());
    if (event.action == Action::Allocate &&
        (options.countsHeap || buffer.storage == Storage::Stack))
      allocate(event, when);
    LiveBytes::AtOp *at = options.recordsOps ? &live.byOp[event.op] : nullptr;
    if (at) {
      at->after = getMost(reach);
      at->during = std::max(at->during, at->after);
    }
    if (event.action == Action::Free && buffer.storage == Storage::Heap &&
        (options.followsPaths || id == buffer.timeline.frees.back())) {
      release(event.buffer, when);
      if (at)
        at->after = getMost(reach);
    }
    if (trace.conditions.isExhausted())
      return std::nullopt;
  }
  listBuffersAtPeak();
  if (trace.conditions.isExhausted())
    return std::nullopt;
  live.peak.isExact &= options.followsPaths;
  return std::move(live);
}

/// Has a budget of its own, so that it takes nothing from the rules.
static LiveBytes count(Trace &trace, Counter::Options options) {
  size_t budget = trace.conditions.getBudget();
  std::optional<LiveBytes> live = Counter(trace, options).run();
  if (!live) {
    // Constant conditions cost nothing, so this cannot fail.
    options.followsPaths = false;
    live = Counter(trace, options).run();
  }
  trace.conditions.setBudget(budget);
  live->peak.isExact &= trace.isComplete();
  return std::move(*live);
}

Peak bufferlens::findPeak(Trace &trace) { return count(trace, {}).peak; }

Peak bufferlens::findLargestFrame(Trace &trace) {
  return count(trace, {.countsHeap = false}).peak;
}

LiveBytes bufferlens::countLiveBytes(Trace &trace) {
  return count(trace, {.recordsOps = true});
}
