// The ways in which a `memref.copy` can go, and why each is sound.
//
// Of no elements: both operands have one shape, so a size of 0 in either type
// leaves nothing to read or write.
//
// Onto itself: both operands are made by the same pure ops from the same
// values, so each element gets the value that it has.
//
// Overwritten: a later op of the same block surely writes every element that
// the copy wrote, and nothing that may show them is read until then.
//
// Into a temporary: a clone by another name; see Buffers/Merge.h.
//
// Out of a temporary:
//
//   %tmp = memref.alloc()
//   linalg.fill ins(%v) outs(%tmp)    =>   linalg.fill ins(%v) outs(%out)
//   memref.copy %tmp, %out
//   memref.dealloc %tmp
//
// From the first write of %tmp to the copy, nothing that may show %out is read
// or written, so nobody sees it change early. Its elements are distinct, so it
// holds what %tmp would have. %tmp is not used after the copy, and ops that
// rely on its layout or alignment find the same in %out.
#include "Buffers/Accesses.h"
#include "Buffers/BufferModel.h"
#include "Buffers/Order.h"
#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Rules/Rule.h"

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
    if (!checkEmpty(copy) && !checkOntoItself(copy) && trace.isComplete() &&
        !checkOverwritten(copy) && !checkIntoTemporary(copy))
      checkOutOfTemporary(copy);
  }

private:
  bool checkEmpty(CopyOp copy);
  bool checkOntoItself(CopyOp copy);
  bool checkOverwritten(CopyOp copy);
  bool checkIntoTemporary(CopyOp copy);
  bool checkOutOfTemporary(CopyOp copy);
  const Event *findOverwrite(CopyOp copy, const Event &write);
  std::optional<Period> findPeriodAsTemporary(const Pairing &pairing,
                                              const Event &write);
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
  fix.keepsBehavior = true;
  report.fix = std::make_shared<Fix>(std::move(fix));
  return report;
}

bool CopyChecker::checkEmpty(CopyOp copy) {
  if (llvm::none_of(copy->getOperandTypes(), [](Type type) {
        auto ranked = dyn_cast<MemRefType>(type);
        return ranked && llvm::is_contained(ranked.getShape(), 0);
      }))
    return false;
  Fix fix{"remove the copy"};
  fix.rewrite.erase(copy);
  report(copy, context.quote(copy.getSource()) + " has no elements to copy",
         fix)
      .severity = Severity::Hint;
  return true;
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
const Event *CopyChecker::findOverwrite(CopyOp copy, const Event &write) {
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
        overwrites(trace, later, write))
      return &later;
  }
  return nullptr;
}

bool CopyChecker::checkOverwritten(CopyOp copy) {
  Fix fix{"remove the copy"};
  const Event *overwrite = nullptr;
  for (EventId id : trace.getEvents(copy)) {
    const Event &event = trace.events[id];
    if (event.action != Action::Write)
      continue;
    overwrite = findOverwrite(copy, event);
    if (!overwrite)
      return false;
    claim(fix, trace, event.buffer, Need::Changes,
          {event.time, overwrite->time});
    assumeNoOtherThread(fix, trace, event.buffer, event);
  }
  if (!overwrite)
    return false;
  fix.rewrite.erase(copy);
  std::string name = context.quote(copy.getTarget());
  report(copy, "what is copied into " + name + " is overwritten unread", fix)
      .note(overwrite->op, name + " is overwritten here");
  return true;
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
  std::optional<Fix> fix = merge ? buildMergeFix(trace, *merge) : std::nullopt;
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

/// The period in which the source is built, if that is only to be copied and
/// nothing else touches the target meanwhile.
std::optional<Period> CopyChecker::findPeriodAsTemporary(const Pairing &pairing,
                                                         const Event &write) {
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
      !temporary.elements->isDistinct || !write.shown->isDistinct ||
      (temporary.isLayoutSeen && !write.shown->isPacked) ||
      !keepsAlignment(trace, pairing.source, write))
    return std::nullopt;
  unsigned begin = getStartOfRepetition(trace, trace.events[own.writes.front()],
                                        temporary.birth);
  const Timeline &others = planner.getFamily(pairing.copy);
  for (const auto *events : {&others.reads, &others.writes})
    if (ArrayRef<EventId> later = search.since(*events, begin);
        !later.empty() && trace.events[later.front()].time < time)
      return std::nullopt;
  return Period{begin + 1, time};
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
    const Event &write = *std::next(pairing.read);
    assert(write.action == Action::Write && "a copy reads, and then writes");
    std::optional<Period> period = findPeriodAsTemporary(pairing, write);
    if (!period)
      return false;
    for (EventId id : trace.buffers[pairing.source].timeline.frees) {
      const Event &free = trace.events[id];
      if (!isPlainFree(free.op) || stripViews(free.value) != alloc)
        return false;
      erased.insert(free.op);
    }
    claim(fix, trace, pairing.source, Need::Changes);
    claim(fix, trace, pairing.copy, Need::Changes, *period);
    assumeNoOtherThread(fix, trace, pairing.copy, write);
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
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions()) {
    CopyChecker checker(context, function->trace);
    DenseSet<Operation *> done;
    for (const Event &event : function->trace.events)
      if (auto copy = dyn_cast<CopyOp>(event.op);
          copy && done.insert(copy).second)
        checker.check(copy);
  }
}

const Rule bufferlens::kRedundantCopy = {
    .name = "redundant-copy",
    .category = Category::Waste,
    .summary = "A copy is onto itself, is overwritten unread, or goes through "
               "a temporary that is not needed.",
    .explanation = R"(
Bufferization leaves such copies behind where it could not prove that two
values are one buffer.

The rule reports a `memref.copy` between two views of the same elements; one
whose target a later op overwrites before any read; one into a new
buffer for which the source can serve; and one out of a new buffer that could
have been built in the target. A copy of no elements is a hint.

Arguments and globals are taken to alias each other, so a temporary stays if
any of them is touched in a way that could show. It also stays if it packs a
strided view, or gives an alignment that a user may rely on.

The fix removes the copy, and the temporary with its dealloc.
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
    .check = check,
};
