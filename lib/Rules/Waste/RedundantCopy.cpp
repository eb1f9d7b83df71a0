#include "Buffers/BufferModel.h"
#include "Buffers/Order.h"
#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Rules/Rule.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"

using namespace bufferlens;
using memref::CopyOp;

namespace {
class CopyChecker {
public:
  CopyChecker(RuleContext &context, const Trace &trace)
      : context(context), trace(trace), planner(trace) {}

  void check(CopyOp copy) {
    // The copy of a freed buffer has a fault to show.
    for (EventId id : trace.getEvents(copy))
      if (const Buffer &buffer = trace.buffers[trace.events[id].buffer];
          buffer.isFaulty || buffer.isOpaque)
        return;
    if (!checkOntoItself(copy) && trace.isExhaustive() &&
        !checkOverwritten(copy) && !checkIntoTemporary(copy))
      checkOutOfTemporary(copy);
  }

private:
  bool checkOntoItself(CopyOp copy);
  bool checkOverwritten(CopyOp copy);
  bool checkIntoTemporary(CopyOp copy);
  bool checkOutOfTemporary(CopyOp copy);
  Operation *findOverwrite(CopyOp copy, const Event &write);
  bool isTemporaryOf(const Pairing &pairing, memref::AllocOp alloc);
  Report &report(CopyOp copy, const Twine &message, Fix fix);

  RuleContext &context;
  const Trace &trace;
  MergePlanner planner;
  DominanceInfo dominance;
};
} // namespace

Report &CopyChecker::report(CopyOp copy, const Twine &message, Fix fix) {
  Report &report = context.report(kRedundantCopy, copy, message);
  report.unnecessary = true;
  fix.safe = true;
  report.fix = std::make_shared<Fix>(std::move(fix));
  return report;
}

bool CopyChecker::checkOntoItself(CopyOp copy) {
  if (!isSameView(copy.getSource(), copy.getTarget()))
    return false;
  Fix fix{"remove the copy"};
  fix.rewrite.erase(copy);
  Report &found = report(
      copy, context.quote(copy.getSource()) + " is copied onto itself", fix);
  if (copy.getSource() != copy.getTarget())
    found.note(copy.getTarget(), context.quote(copy.getTarget()) +
                                     " shows the same elements as " +
                                     context.quote(copy.getSource()));
  return true;
}

/// The later op in the copy's block that writes all that the copy wrote, before
/// anything can read it.
Operation *CopyChecker::findOverwrite(CopyOp copy, const Event &write) {
  const Buffer &buffer = trace.buffers[write.buffer];
  if (!buffer.isFixable())
    return nullptr;
  OrderSearch search(trace);
  ArrayRef<EventId> reads =
      search.since(planner.getFamily(write.buffer).reads, write.time);
  for (EventId id : search.since(buffer.timeline.writes, write.time)) {
    const Event &later = trace.events[id];
    if (!search.spend() ||
        (!reads.empty() && trace.events[reads.front()].time <= later.time))
      return nullptr;
    if (later.op->getBlock() == copy->getBlock() &&
        copy->isBeforeInBlock(later.op) && write.when.implies(later.when) &&
        isa<CopyOp, linalg::FillOpInterface>(later.op) &&
        (isSameView(later.value, write.value) ||
         (later.extent == Extent::Whole && buffer.isLocal())))
      return later.op;
  }
  return nullptr;
}

bool CopyChecker::checkOverwritten(CopyOp copy) {
  Fix fix{"remove the copy"};
  Operation *overwrite = nullptr;
  for (EventId id : trace.getEvents(copy)) {
    const Event &event = trace.events[id];
    if (event.action != Action::Write)
      continue;
    overwrite = findOverwrite(copy, event);
    if (!overwrite)
      return false;
    claim(fix, trace, event.buffer, /*changes=*/true);
  }
  if (!overwrite)
    return false;
  fix.rewrite.erase(copy);
  std::string name = context.quote(copy.getTarget());
  report(copy, "what is copied into " + name + " is overwritten unread", fix)
      .note(overwrite, name + " is overwritten here");
  return true;
}

/// Whether the users of an aligned buffer can do with `other` instead.
static bool keepsAlignment(memref::AllocOp alloc, const Buffer &buffer,
                           Value other) {
  uint64_t alignment = alloc.getAlignment().value_or(0);
  auto otherAlloc = other.getDefiningOp<memref::AllocOp>();
  if (alignment <= (otherAlloc ? otherAlloc.getAlignment().value_or(0) : 0))
    return true;
  auto mayRelyOnIt = [](Value value) {
    return llvm::any_of(value.getUsers(), [](Operation *user) {
      return user->hasAttr("alignment") || isa<CallOpInterface>(user);
    });
  };
  return buffer.returned.isNever() && !mayRelyOnIt(alloc) &&
         llvm::none_of(buffer.aliases, mayRelyOnIt);
}

/// A new buffer that starts as a copy is a clone by another name.
bool CopyChecker::checkIntoTemporary(CopyOp copy) {
  auto alloc = copy.getTarget().getDefiningOp<memref::AllocOp>();
  if (!alloc || alloc->getBlock() != copy->getBlock() ||
      llvm::any_of(alloc->getUsers(), [&](Operation *user) {
        return !dominance.dominates(copy.getOperation(), user);
      }))
    return false;
  std::optional<Merge> merge = planner.plan(copy);
  if (!merge || !llvm::all_of(merge->pairings, [&](const Pairing &pairing) {
        return keepsAlignment(alloc, trace.buffers[pairing.copy],
                              copy.getSource());
      }))
    return false;
  std::optional<Fix> fix = buildMergeFix(trace, *merge);
  if (!fix)
    return false;
  std::string source = context.quote(copy.getSource());
  std::string temporary = context.quote(alloc);
  fix->title = "use " + source + " and remove " + temporary +
               " (saves 1 allocation and 1 copy)";
  report(copy, source + " can serve instead of its copy " + temporary, *fix)
      .note(alloc.getOperation(), temporary + " is allocated here");
  return true;
}

/// Whether the source is only built to be copied, while nothing else touches
/// the target.
bool CopyChecker::isTemporaryOf(const Pairing &pairing, memref::AllocOp alloc) {
  const Buffer &temporary = trace.buffers[pairing.source];
  const Buffer &target = trace.buffers[pairing.copy];
  unsigned time = pairing.read->time;
  OrderSearch search(trace);
  const Timeline &own = planner.getFamily(pairing.source);
  if (!temporary.isFixable() || !target.isFixable() || temporary.isCarried ||
      pairing.source == pairing.copy || own.writes.empty() ||
      !search.since(own.reads, time).empty() ||
      !search.since(own.writes, time).empty() ||
      !pairing.read->reach.implies(pairing.read->when) ||
      !keepsAlignment(alloc, temporary, pairing.read->op->getOperand(1)))
    return false;
  // From the first write on, only the copy may touch the target.
  const Event &first = trace.events[own.writes.front()];
  const LoopRun *loop = findRepetition(trace, first, temporary.birth);
  unsigned begin = (loop ? loop->begin : first.time) - 1;
  const Timeline &others = planner.getFamily(pairing.copy);
  return llvm::all_of(
      std::array{&others.reads, &others.writes}, [&](const auto *events) {
        ArrayRef<EventId> later = search.since(*events, begin);
        return later.empty() || trace.events[later.front()].time >= time;
      });
}

bool CopyChecker::checkOutOfTemporary(CopyOp copy) {
  auto alloc = copy.getSource().getDefiningOp<memref::AllocOp>();
  if (!alloc || alloc->getBlock() != copy->getBlock())
    return false;
  Value target = findStandIn(copy.getTarget(), alloc.getType());
  SmallVector<Pairing> pairings = getPairings(trace, copy);
  // With one read and one write a run, the target is one buffer.
  if (!target || pairings.empty() ||
      trace.getEvents(copy).size() != 2 * pairings.size())
    return false;
  Fix fix;
  SetVector<Operation *> erased;
  erased.insert_range(std::array<Operation *, 2>{alloc, copy});
  for (const Pairing &pairing : pairings) {
    if (!isTemporaryOf(pairing, alloc))
      return false;
    for (EventId id : trace.buffers[pairing.source].timeline.frees) {
      const Event &free = trace.events[id];
      if (!isPlainFree(free.op) || stripViews(free.value) != alloc)
        return false;
      erased.insert(free.op);
    }
    claim(fix, trace, pairing.source, /*changes=*/true);
    claim(fix, trace, pairing.copy, /*changes=*/true);
  }
  Operation *firstUser = copy;
  for (Operation *user : alloc->getUsers())
    if (Operation *outer = copy->getBlock()->findAncestorOpInBlock(*user);
        outer && outer->isBeforeInBlock(firstUser))
      firstUser = outer;
  if (!dominance.properlyDominates(target, firstUser))
    return false;

  std::string name = context.quote(copy.getTarget());
  std::string temporary = context.quote(alloc);
  fix.title = "write to " + name + " directly (saves 1 allocation and 1 copy)";
  fix.rewrite.replaceUses(alloc, castTo(fix.rewrite, Place::before(firstUser),
                                        target, alloc.getType()));
  eraseOps(fix.rewrite, erased.getArrayRef());
  report(copy, temporary + " is only built to be copied into " + name, fix)
      .note(alloc.getOperation(), temporary + " is allocated here");
  return true;
}

static void check(RuleContext &context) {
  // A copy into a buffer that is never read goes with that buffer.
  DenseSet<Value> unused;
  for (const Report &report : context.reports)
    if (report.rule == &kUnusedAlloc)
      unused.insert(report.op->getResult(0));
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions()) {
    CopyChecker checker(context, function->trace);
    DenseSet<Operation *> done;
    for (const Event &event : function->trace.events)
      if (auto copy = dyn_cast<CopyOp>(event.op);
          copy && done.insert(copy).second &&
          !unused.contains(stripViews(copy.getTarget())))
        checker.check(copy);
  }
}

const Rule bufferlens::kRedundantCopy = {
    .name = "redundant-copy",
    .summary = "A copy is onto itself, is overwritten unread, or goes through "
               "a temporary that is not needed.",
    .explanation = R"(
Bufferization leaves such copies behind where it could not prove that two
values are one buffer.

The rule reports a `memref.copy` between two views of the same elements; one
whose target a later copy or fill overwrites before any read; one into a new
buffer for which the source can serve; and one out of a new buffer that could
have been built in the target.

Arguments and globals are taken to alias each other, so a temporary stays if
any of them is touched in a way that could show. It also stays if it packs a
strided view, or gives an alignment that a user may rely on.

The fix is safe. It removes the copy, and the temporary with its dealloc.
)",
    .example = R"(
func.func @staged(%v: f32, %out: memref<6xf32>) {
  %tmp = memref.alloc() : memref<6xf32>
  linalg.fill ins(%v : f32) outs(%tmp : memref<6xf32>)
  memref.copy %tmp, %out : memref<6xf32> to memref<6xf32>
  memref.dealloc %tmp : memref<6xf32>
  return
}
)",
    .check = check};
