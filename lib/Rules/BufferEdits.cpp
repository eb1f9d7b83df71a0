#include "Rules/BufferEdits.h"

#include "Buffers/Order.h"
#include "Buffers/Views.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace bufferlens;

static Operation *buildDealloc(OpBuilder &builder, Location loc,
                               ValueRange operands) {
  return memref::DeallocOp::create(builder, loc, operands[0]);
}

void bufferlens::insertDealloc(Rewrite &rewrite, Place place, ValueRef buffer) {
  rewrite.insert(place, {buffer}, buildDealloc);
}

void bufferlens::redirectDealloc(Rewrite &rewrite, Operation *dealloc,
                                 Value buffer) {
  rewrite.replace(dealloc, {buffer},
                  [attributes = dealloc->getAttrDictionary()](
                      OpBuilder &builder, Location loc, ValueRange operands) {
                    Operation *op = buildDealloc(builder, loc, operands);
                    op->setAttrs(attributes);
                    return op;
                  });
}

void bufferlens::eraseOps(Rewrite &rewrite, ArrayRef<Operation *> ops) {
  SetVector<Operation *> doomed(llvm::from_range, ops);
  DenseSet<Operation *> tried;
  for (Operation *op : ops) {
    auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
    if (!branch || branch->getNumResults() != 0 || !tried.insert(branch).second)
      continue;
    if (llvm::all_of(branch->getRegions(), [&](Region &region) {
          return llvm::all_of(region.getOps(), [&](Operation &inner) {
            return isa<scf::YieldOp>(inner) || doomed.contains(&inner);
          });
        }))
      doomed.insert(branch);
  }
  for (Operation *op : doomed)
    if (!doomed.contains(op->getParentOp()))
      rewrite.erase(op);
}

Value bufferlens::findStandIn(Value value, Type type) {
  if (value.getType() == type)
    return value;
  auto cast = value.getDefiningOp<memref::CastOp>();
  if (cast && cast.getSource().getType() == type)
    return cast.getSource();
  return isSafeCast(value.getType(), type) ? value : nullptr;
}

ValueRef bufferlens::castTo(Rewrite &rewrite, Place place, Value value,
                            Type type) {
  if (value.getType() == type)
    return value;
  return rewrite.insert(
      place, {value},
      [type](OpBuilder &builder, Location loc, ValueRange operands) {
        return memref::CastOp::create(builder, loc, type, operands[0]);
      },
      "cast");
}

void bufferlens::claim(Fix &fix, const Trace &trace, BufferId buffer, Need need,
                       Period period) {
  const Buffer *claimed = &trace.buffers[buffer];
  fix.assume(claimed->assumption);
  fix.assume(trace.controlAssumption);
  if (claimed->isShared()) {
    auto doubt = llvm::partition_point(
        trace.doubts, [&](const Doubt &d) { return d.time < period.first; });
    if (doubt != trace.doubts.end() && doubt->time <= period.last)
      fix.assume(doubt->assumption);
    // The first shared buffer stands for them all, since they may be one.
    claimed = &trace.buffers[trace.firstShared];
  }
  if (claimed->origin)
    (need == Need::Changes ? fix.changes : fix.reasonsAbout)
        .push_back({claimed->origin, period});
}

void bufferlens::assumeNoOtherThread(Fix &fix, const Trace &trace, BufferId id,
                                     const Event &event) {
  const Buffer &buffer = trace.buffers[id];
  const Timeline &timeline = buffer.isShared() ? trace.shared : buffer.timeline;
  unsigned birth = buffer.isShared() ? 0 : buffer.birth;
  for (unsigned at = event.loopRun; trace.loopRuns[at].begin > birth;
       at = trace.loopRuns[at].parent) {
    const LoopRun &loop = trace.loopRuns[at];
    ArrayRef<EventId> writes =
        OrderSearch(trace).since(timeline.writes, loop.begin);
    if (loop.parallelOp && !writes.empty() &&
        trace.events[writes.front()].time <= loop.end)
      fix.assume({Assumption::Threads, loop.parallelOp});
  }
}

bool bufferlens::givesAffineSymbol(Value buffer) {
  auto isAffine = [](Operation *op) {
    return isa_and_present<affine::AffineDialect>(op->getDialect());
  };
  SetVector<Operation *> users;
  for (Operation *user : buffer.getUsers())
    if (isa<memref::DimOp>(user))
      getForwardSlice(user, &users);
  return llvm::any_of(users, isAffine);
}

std::optional<Fix> bufferlens::buildMergeFix(const Trace &trace,
                                             const Merge &merge) {
  Fix fix{.keepsBehavior = true};
  SmallVector<Operation *> erased(merge.copies);
  for (Operation *copy : merge.copies) {
    bool isClone = copy->getNumResults() == 1;
    Value target = isClone ? copy->getResult(0) : copy->getOperand(1);
    Value source = findStandIn(copy->getOperand(0), target.getType());
    bool isAtTopLevel = copy->getParentOp()->hasTrait<OpTrait::AffineScope>();
    if (!source || (!isAtTopLevel && givesAffineSymbol(target)))
      return std::nullopt;
    if (!isClone)
      erased.push_back(target.getDefiningOp());
    if (llvm::any_of(target.getUsers(), [&](Operation *user) {
          return user != copy && !merge.dropped.contains(user) &&
                 !merge.redirected.contains(user);
        }))
      fix.rewrite.replaceUses(target, castTo(fix.rewrite, Place::before(copy),
                                             source, target.getType()));
  }
  Value base = stripViews(merge.copies.front()->getOperand(0));
  for (Operation *dealloc : merge.redirected)
    redirectDealloc(fix.rewrite, dealloc, base);
  for (Operation *terminator : merge.newFrees)
    insertDealloc(fix.rewrite, Place::before(terminator), base);
  llvm::append_range(erased, merge.dropped);
  eraseOps(fix.rewrite, erased);
  for (auto [pairing, lastUse] :
       llvm::zip_equal(merge.pairings, merge.lastUses)) {
    claim(fix, trace, pairing.copy, Need::Changes);
    // Only a shared source that stays as it is has no more to do with the fix
    // once the copy is out of use.
    bool isBorrowed =
        !merge.changesSource && trace.buffers[pairing.source].isShared();
    claim(fix, trace, pairing.source,
          merge.changesSource ? Need::Changes : Need::ReasonsAbout,
          isBorrowed ? Period{pairing.read->time, lastUse} : Period());
    assumeNoOtherThread(fix, trace, pairing.source, *pairing.read);
  }
  return fix;
}
