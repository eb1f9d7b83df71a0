#include "Memory/LiveBytes.h"

#include "Support/Bytes.h"

#include "mlir/IR/OpDefinition.h"

#include <map>

using namespace bufferlens;

/// Independent branches that each keep a buffer double the number of totals.
static constexpr size_t kMaxTotals = 64;
static constexpr size_t kStepsPerEvent = 400;

Operation *bufferlens::getStackScope(Value allocation) {
  Operation *scope = allocation.getDefiningOp()->getParentOp();
  while (!scope->hasTrait<OpTrait::AutomaticAllocationScope>() &&
         scope->getParentOp())
    scope = scope->getParentOp();
  return scope;
}

namespace {

/// Replays a trace, and keeps the paths on which each total is held.
class Counter {
public:
  Counter(Trace &trace, bool followsPaths)
      : trace(trace), followsPaths(followsPaths), held(trace.buffers.size()) {}

  /// Fails if the conditions ran out of budget.
  std::optional<LiveBytes> run();

private:
  MemoryAmount weigh(BufferId id) const;
  void shift(Cond paths, function_ref<MemoryAmount(MemoryAmount)> change);
  void allocate(BufferId id, Cond paths);
  void release(BufferId id, Cond paths);
  void unwindStack(const Event &event);
  MemoryAmount getMost(Cond paths) const;

  Trace &trace;
  bool followsPaths;
  /// The conditions are disjoint, and together cover every path.
  std::map<MemoryAmount, Cond> totals = {{{}, Cond::always()}};
  std::vector<Cond> held;
  SmallVector<std::pair<Operation *, BufferId>> stack;
  /// A trip of a loop reuses the stack memory of the one before.
  DenseMap<Value, BufferId> lastTrip;
  DenseSet<Value> everFreed;
  DenseSet<BufferId> pilingUp;
  bool merged = false;
};

} // namespace

MemoryAmount Counter::weigh(BufferId id) const {
  std::optional<uint64_t> bytes =
      getStaticBytes(trace.buffers[id].origin.getType());
  return {bytes.value_or(0), !bytes || pilingUp.contains(id)};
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
    merged = true;
  }
}

void Counter::allocate(BufferId id, Cond paths) {
  held[id] = paths;
  shift(paths, [size = weigh(id)](MemoryAmount total) { return total + size; });
}

void Counter::release(BufferId id, Cond paths) {
  paths = paths & held[id];
  if (paths.isNever())
    return;
  held[id] = held[id] - paths;
  shift(paths, [size = weigh(id)](MemoryAmount total) {
    return MemoryAmount{total.bytes - std::min(total.bytes, size.bytes),
                        total.dynamic - std::min(total.dynamic, size.dynamic)};
  });
}

void Counter::unwindStack(const Event &event) {
  while (!stack.empty() && !stack.back().first->isProperAncestor(event.op))
    release(stack.pop_back_val().second, Cond::always());
  const Buffer &buffer = trace.buffers[event.buffer];
  if (event.action != Action::Allocate || buffer.storage != Storage::Stack)
    return;
  release(std::exchange(lastTrip[buffer.origin], event.buffer), Cond::always());
  stack.emplace_back(getStackScope(buffer.origin), event.buffer);
}

MemoryAmount Counter::getMost(Cond paths) const {
  MemoryAmount most;
  for (auto [total, when] : totals)
    if (when.meets(paths))
      most = {total.bytes, std::max(most.dynamic, total.dynamic)};
  return most;
}

std::optional<LiveBytes> Counter::run() {
  trace.conditions.setBudget(Trace::kBaseSteps +
                             kStepsPerEvent * trace.events.size());
  for (const Event &event : trace.events)
    if (event.action == Action::Free)
      everFreed.insert(trace.buffers[event.buffer].origin);

  LiveBytes live;
  for (auto [id, event] : llvm::enumerate(trace.events)) {
    const Buffer &buffer = trace.buffers[event.buffer];
    Cond when = followsPaths ? event.when : Cond::always();
    Cond reach = followsPaths ? event.reach : Cond::always();
    unwindStack(event);
    if (event.action == Action::Allocate) {
      if (event.loopRun != 0 && buffer.storage == Storage::Heap &&
          !everFreed.contains(buffer.origin))
        pilingUp.insert(event.buffer);
      allocate(event.buffer, when);
    }
    LiveBytes::AtOp &at = live.byOp[event.op];
    at.after = getMost(reach);
    at.during = std::max(at.during, at.after);
    if (event.action == Action::Free &&
        (followsPaths || id == buffer.timeline.frees.back())) {
      release(event.buffer, when);
      at.after = getMost(reach);
    }
    if (trace.conditions.isExhausted())
      return std::nullopt;
  }
  live.isRough = merged || !followsPaths;
  return live;
}

LiveBytes bufferlens::countLiveBytes(Trace &trace) {
  if (std::optional<LiveBytes> exact = Counter(trace, true).run())
    return *exact;
  // Constant conditions cost nothing, so this cannot fail.
  return *Counter(trace, false).run();
}
