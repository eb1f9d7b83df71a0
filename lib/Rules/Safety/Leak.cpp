#include "Buffers/Order.h"
#include "Rules/BufferEdits.h"
#include "Rules/FaultReports.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"

using namespace bufferlens;

namespace {
/// Finds where to free a value, so that each path that drops a buffer frees it.
class FreePlacer {
public:
  FreePlacer(const Trace &trace, DominanceInfo &dominance, OrderSearch &search,
             Value name, const Join &join)
      : trace(trace), dominance(dominance), search(search), name(name),
        join(join) {}

  /// Nothing if some of the paths are left without a free.
  std::optional<Rewrite> place(Cond leaked);

private:
  bool canFree(Cond when) const;
  std::optional<Place> findPlaceBefore(const BlockEnd &end, Cond when);
  std::optional<Rewrite> placeUnderCondition(const BlockEnd &end, Cond leaked);

  const Trace &trace;
  DominanceInfo &dominance;
  OrderSearch &search;
  Value name;
  const Join &join;
};
} // namespace

/// Whether, on these paths, the value is a buffer that nothing else ends.
bool FreePlacer::canFree(Cond when) const {
  return llvm::all_of(join.targets, [&](const Target &target) {
    const Buffer &buffer = trace.buffers[target.buffer];
    Cond here = when & target.when;
    // Another dialect's allocator may need its own dealloc.
    return here.isNever() ||
           (buffer.storage == Storage::Heap && buffer.isFixable() &&
            target.shown->extent != Extent::Part && target.shown->keepsBase &&
            (buffer.allocator
                 ? buffer.allocator == "memref"
                 : buffer.assumption.kind == Assumption::Declaration) &&
            !here.meets(buffer.freed | buffer.returned));
  });
}

/// The place after the last use in the block, unless a use can follow its end.
std::optional<Place> FreePlacer::findPlaceBefore(const BlockEnd &end,
                                                 Cond when) {
  Block *block = end.op->getBlock();
  Operation *last =
      name.getParentBlock() == block ? name.getDefiningOp() : nullptr;
  for (const Target &target : join.targets) {
    const Timeline &events = trace.buffers[target.buffer].timeline;
    for (const auto *uses : {&events.reads, &events.writes, &events.frees})
      for (EventId id : *uses) {
        const Event &use = trace.events[id];
        if (use.time >= end.time &&
            (!search.spend() || use.when.meets(when & target.when)))
          return std::nullopt;
        Operation *user = block->findAncestorOpInBlock(*use.op);
        if (user && (!last || last->isBeforeInBlock(user)))
          last = user;
      }
  }
  if (!last || last == end.op)
    return Place::before(end.op);
  return Place::after(last);
}

/// Where no block is on just the paths that leak, tests the one `i1` that
/// tells them from the others.
std::optional<Rewrite> FreePlacer::placeUnderCondition(const BlockEnd &end,
                                                       Cond leaked) {
  std::optional<TestOutcome> outcome = trace.conditions.getSoleTest(leaked);
  std::optional<Place> place = findPlaceBefore(end, leaked);
  if (!outcome || !place || !outcome->test.condition || !canFree(leaked) ||
      !leaked.implies(end.reach) ||
      !dominance.properlyDominates(outcome->test.condition, place->anchor))
    return std::nullopt;
  bool ifTrue = outcome->passes == outcome->test.conditionValue;
  Rewrite rewrite;
  rewrite.insert(*place, {outcome->test.condition, name},
                 [ifTrue](OpBuilder &builder, Location loc, ValueRange values) {
                   auto op = scf::IfOp::create(builder, loc, values[0],
                                               /*withElseRegion=*/!ifTrue);
                   OpBuilder inner = ifTrue ? op.getThenBodyBuilder()
                                            : op.getElseBodyBuilder();
                   memref::DeallocOp::create(inner, loc, values[1]);
                   return op;
                 });
  return rewrite;
}

std::optional<Rewrite> FreePlacer::place(Cond leaked) {
  Rewrite rewrite;
  Cond covered;
  const BlockEnd *ownEnd = nullptr;
  for (unsigned index : trace.endsByBlock.lookup(name.getParentBlock()))
    if (!ownEnd && trace.blockEnds[index].time >= join.time)
      ownEnd = &trace.blockEnds[index];
  // One dealloc for the value's own block is better than one in each arm.
  unsigned begin =
      ownEnd && canFree(join.reach & trace.returns) ? ownEnd->time : join.time;
  auto isEarlier = [&](const BlockEnd &end) { return end.time < begin; };
  for (const BlockEnd &end :
       llvm::make_range(llvm::partition_point(trace.blockEnds, isEarlier),
                        trace.blockEnds.end())) {
    if (!search.spend())
      return std::nullopt;
    Cond when = end.reach & trace.returns;
    if (end.loopRun != join.loopRun || !when.meets(leaked) ||
        when.meets(covered) || !canFree(when) ||
        !dominance.properlyDominates(name, end.op))
      continue;
    if (std::optional<Place> place = findPlaceBefore(end, when)) {
      insertDealloc(rewrite, *place, name);
      covered |= when;
    }
    if (leaked.implies(covered))
      return rewrite;
  }
  return ownEnd ? placeUnderCondition(*ownEnd, leaked) : std::nullopt;
}

/// Whether a loop's last iteration hands the buffer on, as `scf.condition`
/// does. A dealloc inside the loop would then also run in all the others.
static bool leavesItsLoop(const Trace &trace, const Event &birth) {
  const Buffer &buffer = trace.buffers[birth.buffer];
  return llvm::any_of(buffer.aliases, [&](Value alias) {
    auto join = trace.joins.find(alias);
    return join != trace.joins.end() && join->second.loopRun != birth.loopRun &&
           trace.loopRuns[join->second.loopRun].begin <= buffer.birth;
  });
}

/// Frees the buffer by its own name or, failing that, by that of a result or
/// block argument that it is passed to.
static void addFix(RuleContext &context, Report &report, const Trace &trace,
                   const MemoryFault &fault, DominanceInfo &dominance) {
  const Event &birth = trace.events[fault.event];
  const Buffer &buffer = trace.buffers[birth.buffer];
  OrderSearch search(trace);
  auto tryName = [&](Value name, const Join &join) {
    std::optional<Rewrite> rewrite =
        FreePlacer(trace, dominance, search, name, join).place(fault.when);
    if (!rewrite || search.isSpent())
      return false;
    Fix fix{.title = "free " + context.quote(name) + " after its last use",
            .rewrite = std::move(*rewrite)};
    for (const Target &target : join.targets)
      claim(fix, trace, target.buffer, Need::Changes);
    report.fix = std::make_shared<Fix>(std::move(fix));
    return true;
  };
  birth.op->getContext()->loadDialect<memref::MemRefDialect, scf::SCFDialect>();
  if (!buffer.isCarried && !leavesItsLoop(trace, birth) &&
      tryName(birth.value, {{{birth.buffer, buffer.elements, Cond::always()}},
                            birth.time,
                            birth.loopRun,
                            birth.reach}))
    return;
  for (Value alias : buffer.aliases) {
    auto join = trace.joins.find(alias);
    if (join == trace.joins.end())
      continue;
    // Each iteration of a loop has its own buffer in the loop's arguments.
    if (join->second.loopRun != 0 && buffer.isCarried)
      continue;
    bool holdsIt = llvm::any_of(join->second.targets, [&](const Target &held) {
      return held.buffer == birth.buffer && fault.when.implies(held.when);
    });
    if (holdsIt && tryName(alias, join->second))
      return;
  }
}

static void check(RuleContext &context) {
  Deallocation setting = context.getSubject().options.deallocation;
  if (setting == Deallocation::Pipeline)
    return;
  DominanceInfo dominance;
  DenseMap<const Trace *, bool> freesByHand;
  forEachFault(
      context, MemoryFault::Leak,
      [&](const Trace &trace, const MemoryFault &fault) {
        const Event &birth = trace.events[fault.event];
        const Buffer &buffer = trace.buffers[birth.buffer];
        std::string name = context.quote(birth.value);
        bool isNeverFreed = fault.isCertain && !buffer.isCarried;
        Report &report = context.report(
            kLeak, birth.op,
            name + (isNeverFreed
                        ? " is never freed"
                        : " is not freed" + describe(context, fault.witness)));
        auto [isManual, isNew] = freesByHand.try_emplace(&trace);
        if (isNew)
          isManual->second = llvm::any_of(trace.events, [](const Event &event) {
            return event.action == Action::Free &&
                   !isa<memref::ReallocOp>(event.op);
          });
        if (setting == Deallocation::Auto && !isManual->second)
          report.severity = Severity::Hint;
        if (!buffer.timeline.frees.empty())
          report.note(trace.events[buffer.timeline.frees.front()].op,
                      name + " is freed here, but not on every path");

        addFix(context, report, trace, fault, dominance);
      });
}

const Rule bufferlens::kLeak = {
    .name = "leak",
    .category = Category::Leak,
    .summary = "A path drops a buffer that the function owns.",
    .explanation = R"(
A function owns what it allocates or clones, and the new buffers that its
callees return. On each path it must free, return or store each one.

Most IR leaves its deallocs to `--buffer-deallocation-pipeline`, so in a
function that frees nothing this is only a hint. The setting `deallocation`
overrides that: with `manual` it is always a warning, and with `pipeline` it is
not reported.

The rule is silent on a buffer that is stored in memory, turned into a tensor
or a pointer, or given to an unknown op, and on paths that do not return.

The fix is unsafe. It inserts a dealloc after the last use on each path that
lacks one.
)",
    .example = R"(
func.func @early_exit(%done: i1, %out: memref<8xf32>) {
  %sum = memref.alloc() : memref<8xf32>
  linalg.add ins(%out, %out : memref<8xf32>, memref<8xf32>) outs(%sum : memref<8xf32>)
  cf.cond_br %done, ^exit, ^finish
^finish:
  memref.copy %sum, %out : memref<8xf32> to memref<8xf32>
  memref.dealloc %sum : memref<8xf32>
  return
^exit:
  return
}
)",
    .check = check,
};
