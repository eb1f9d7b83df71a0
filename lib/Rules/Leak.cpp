#include "Analysis/Order.h"
#include "Rewrite/BufferEdits.h"
#include "Rules/Story.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"

using namespace bufferlens;

namespace {
/// Finds where to free a buffer so that each path that drops it frees it once.
class FreePlacer {
public:
  FreePlacer(const Trace &trace, const MemoryFault &fault,
             DominanceInfo &dominance)
      : trace(trace), birth(trace.events[fault.event]),
        buffer(trace.buffers[birth.buffer]), dominance(dominance),
        search(trace), leaked(fault.when) {}

  /// Returns false if some path is left without a free.
  bool place(Rewrite &rewrite);

private:
  std::optional<Place> findPlaceBefore(const BlockEnd &end, Cond when);
  bool placeUnderCondition(Rewrite &rewrite, const BlockEnd &end);

  const Trace &trace;
  const Event &birth;
  const Buffer &buffer;
  DominanceInfo &dominance;
  OrderSearch search;
  Cond leaked;
};
} // namespace

/// The place after the last use in the block, unless a use can follow its end.
std::optional<Place> FreePlacer::findPlaceBefore(const BlockEnd &end,
                                                 Cond when) {
  Block *block = end.op->getBlock();
  Operation *last = birth.op->getBlock() == block ? birth.op : nullptr;
  for (const auto *uses : {&buffer.timeline.reads, &buffer.timeline.writes,
                           &buffer.timeline.frees})
    for (EventId id : *uses) {
      const Event &use = trace.events[id];
      if (use.time >= end.time && (!search.spend() || use.when.meets(when)))
        return std::nullopt;
      Operation *user = block->findAncestorOpInBlock(*use.op);
      if (user && (!last || last->isBeforeInBlock(user)))
        last = user;
    }
  if (!last || last == end.op)
    return Place::before(end.op);
  return Place::after(last);
}

/// Where no block is on just the paths that leak, tests the one `i1` that
/// tells them from the others.
bool FreePlacer::placeUnderCondition(Rewrite &rewrite, const BlockEnd &end) {
  std::optional<TestOutcome> outcome = trace.conditions.getSoleTest(leaked);
  std::optional<Place> place = findPlaceBefore(end, leaked);
  if (!outcome || !place || !outcome->test.condition ||
      !dominance.properlyDominates(outcome->test.condition, place->anchor))
    return false;
  birth.op->getContext()->getOrLoadDialect<scf::SCFDialect>();
  bool ifTrue = outcome->passes == outcome->test.conditionValue;
  rewrite.insert(*place, {outcome->test.condition, birth.value},
                 [ifTrue](OpBuilder &builder, Location loc, ValueRange values) {
                   auto op = scf::IfOp::create(builder, loc, values[0],
                                               /*withElseRegion=*/!ifTrue);
                   OpBuilder inner = ifTrue ? op.getThenBodyBuilder()
                                            : op.getElseBodyBuilder();
                   memref::DeallocOp::create(inner, loc, values[1]);
                   return op;
                 });
  return true;
}

bool FreePlacer::place(Rewrite &rewrite) {
  // Another dialect's allocator may need its own dealloc.
  if (buffer.isCarried || buffer.isPinned || !buffer.escaped.isNever() ||
      (!isa<CallOpInterface>(birth.op) &&
       !isa<memref::AllocOp, memref::ReallocOp>(birth.op) &&
       birth.op->getName().getStringRef() != "bufferization.clone"))
    return false;
  birth.op->getContext()->getOrLoadDialect<memref::MemRefDialect>();
  const BlockEnd *ownEnd = nullptr;
  for (const BlockEnd &end : llvm::make_range(
           std::ranges::partition_point(
               trace.blockEnds,
               [&](const BlockEnd &end) { return end.time < birth.time; }),
           trace.blockEnds.end())) {
    if (!search.spend())
      break;
    if (!ownEnd && end.op->getBlock() == birth.op->getBlock())
      ownEnd = &end;
    Cond when = end.reach & trace.returns;
    if (when.isNever() || !when.implies(leaked) ||
        end.loopRun != birth.loopRun ||
        !dominance.properlyDominates(birth.value, end.op))
      continue;
    if (std::optional<Place> place = findPlaceBefore(end, when)) {
      insertDealloc(rewrite, *place, birth.value);
      leaked = leaked - when;
    }
    if (leaked.isNever())
      return !search.isSpent();
  }
  return ownEnd && placeUnderCondition(rewrite, *ownEnd) && !search.isSpent();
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

        Rewrite rewrite;
        if (FreePlacer(trace, fault, dominance).place(rewrite))
          addUnsafeFix(report, "free " + name + " after its last use",
                       birth.value) = std::move(rewrite);
      });
}

const Rule bufferlens::kLeak = {
    .name = "leak",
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
    .check = check};
