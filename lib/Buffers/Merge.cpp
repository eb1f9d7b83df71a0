#include "Buffers/Merge.h"

#include "Buffers/Order.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace bufferlens;
using bufferization::CloneOp;

SmallVector<Pairing> bufferlens::getPairings(const Trace &trace,
                                             Operation *copy) {
  SmallVector<Pairing> pairings;
  ArrayRef<EventId> events = trace.getEvents(copy);
  while (!events.empty()) {
    unsigned time = trace.events[events.front()].time;
    ArrayRef<EventId> run = events.take_while(
        [&](EventId id) { return trace.events[id].time == time; });
    events = events.drop_front(run.size());
    // The write or the allocation is recorded last.
    BufferId target = trace.events[run.back()].buffer;
    for (EventId id : run)
      if (const Event &read = trace.events[id]; read.action == Action::Read)
        pairings.push_back({&read, read.buffer, target});
  }
  return pairings;
}

static uint64_t getAlignment(Value origin) {
  auto alloc = origin.getDefiningOp<memref::AllocOp>();
  return alloc ? alloc.getAlignment().value_or(0) : 0;
}

bool bufferlens::keepsAlignment(const Trace &trace, BufferId replaced,
                                const Event &standIn) {
  // A `memref.view` need not even be aligned for its elements.
  if (!standIn.shown->keepsBase)
    return false;
  const Buffer &old = trace.buffers[replaced];
  uint64_t promised = getAlignment(old.origin);
  bool goesOutOfSight = old.assumption || !old.returned.isNever();
  if (!old.needsAlignment && !(promised && goesOutOfSight))
    return true;
  // Even without a promise, the allocator aligns for more than an element.
  Value origin = trace.buffers[standIn.buffer].origin;
  return standIn.shown->isPacked &&
         isa_and_present<memref::AllocOp, CloneOp>(origin.getDefiningOp()) &&
         getAlignment(origin) >= promised;
}

bool bufferlens::isPlainFree(Operation *op) {
  auto conditional = dyn_cast<bufferization::DeallocOp>(op);
  return isa<memref::DeallocOp>(op) ||
         (conditional && conditional.getMemrefs().size() == 1 &&
          conditional.getRetained().empty());
}

const Timeline &MergePlanner::getFamily(BufferId buffer) {
  if (!families.empty())
    return families[familyOf[buffer]];
  llvm::IntEqClasses classes(trace.buffers.size());
  for (auto [id, member] : llvm::enumerate(trace.buffers))
    if (member.isShared())
      classes.join(id, Trace::kElsewhere);
  for (const auto &[op, events] : trace.eventsByOp)
    if (isa<CloneOp>(op))
      for (const Pairing &pairing : getPairings(trace, op))
        classes.join(pairing.source, pairing.copy);
  classes.compress();
  families.resize(classes.getNumClasses());
  for (BufferId id = 0; id < trace.buffers.size(); ++id)
    familyOf.push_back(classes[id]);
  for (auto [id, event] : llvm::enumerate(trace.events)) {
    Timeline &family = families[familyOf[event.buffer]];
    if (event.action == Action::Write)
      family.writes.push_back(id);
    else if (event.action == Action::Read || event.action == Action::Return)
      family.reads.push_back(id);
  }
  return families[familyOf[buffer]];
}

namespace bufferlens {
/// Proves that, with some deallocs dropped, each source and its copy can be one
/// buffer: no write shows, and it is freed once, after all uses of both.
class MergeAttempt {
public:
  MergeAttempt(MergePlanner &planner, Operation *copy)
      : planner(planner), trace(planner.trace), search(trace) {
    merge.copies = {copy};
    merge.pairings = getPairings(trace, copy);
  }

  std::optional<Merge> run();

private:
  enum class Drop : uint8_t { OfCopy, OfSource, Earlier };

  bool canShareContents(const Pairing &pairing);
  bool canShareLayout(const Pairing &pairing) const;
  bool tryDropping(Drop drop);
  bool tryGroup();
  bool canShareLifetime(const Pairing &pairing);
  bool staysInScope(const Buffer &copy, Region *region) const;
  bool canTakeOver(const Pairing &pairing, Cond when);
  bool isUsedAfter(ArrayRef<EventId> frees, const Pairing &pairing,
                   BufferId buffer);
  bool dropsOnlyMerged();
  bool sinkFree(const Event &free, Cond elsewhere);

  MergePlanner &planner;
  const Trace &trace;
  OrderSearch search;
  Merge merge;
  /// One iteration's copy is the next one's source, so its dealloc goes only
  /// because it is handed on in turn.
  bool isChain = false;
};
} // namespace bufferlens

bool MergeAttempt::canShareLayout(const Pairing &pairing) const {
  const Event &read = *pairing.read;
  const Buffer &copy = trace.buffers[pairing.copy];
  // A clone is packed, whatever its type allows.
  bool isClone = isa<CloneOp>(read.op);
  bool isAlike = read.shown->isPacked && (isClone || copy.elements->isPacked);
  return (isAlike || (!copy.isLayoutSeen && copy.returned.isNever())) &&
         (isClone || copy.elements->isDistinct) &&
         keepsAlignment(trace, pairing.copy, read);
}

bool MergeAttempt::canShareContents(const Pairing &pairing) {
  const Buffer &source = trace.buffers[pairing.source];
  const Buffer &copy = trace.buffers[pairing.copy];
  if (!source.isFixable() || !copy.isFixable() || !canShareLayout(pairing))
    return false;
  unsigned time = pairing.read->time;
  Cond when = pairing.read->when;
  // A real copy also keeps apart the clones of its two sides.
  bool isClone = isa<CloneOp>(pairing.read->op);
  const Timeline &from = !isClone            ? planner.getFamily(pairing.source)
                         : source.isShared() ? trace.shared
                                             : source.timeline;
  const Timeline &to =
      isClone ? copy.timeline : planner.getFamily(pairing.copy);
  bool isWritten = !search.since(to.writes, time).empty();
  if (isWritten && !pairing.read->shown->isDistinct)
    return false;
  merge.changesSource |= isWritten;
  unsigned &lastUse = merge.lastUses.emplace_back(time);
  for (const auto *uses : {&to.reads, &to.writes})
    if (!uses->empty())
      lastUse = std::max(
          lastUse, getEndOfRepetition(trace, trace.events[uses->back()], time));

  OrderSearch::Query sourceWriteShows{.firsts = from.writes,
                                      .seconds = to.reads,
                                      .after = time,
                                      .birth = time,
                                      .when = when};
  OrderSearch::Query copyWriteShows{
      .firsts = to.writes, .seconds = from.reads, .after = time, .when = when};
  if (!source.isShared()) {
    copyWriteShows.birth = isClone ? source.birth : 0;
  } else if (when.implies(source.freed)) {
    // Others can see a shared buffer, up to the moment that it is freed here.
    sourceWriteShows.until = trace.events[source.timeline.frees.back()].time;
    copyWriteShows.seconds = source.timeline.frees;
  } else if (isWritten) {
    return false;
  }
  return search.excludes(sourceWriteShows) && search.excludes(copyWriteShows);
}

bool MergeAttempt::isUsedAfter(ArrayRef<EventId> frees, const Pairing &pairing,
                               BufferId buffer) {
  const Buffer &used = trace.buffers[buffer];
  SmallVector<EventId> kept;
  for (EventId id : search.since(frees, pairing.read->time)) {
    if (!search.spend())
      return true;
    if (!merge.dropped.contains(trace.events[id].op))
      kept.push_back(id);
  }
  // Until it is freed, other names for a shared buffer are in use as well.
  ArrayRef<EventId> ends;
  if (used.isShared())
    ends = used.timeline.frees;
  return llvm::any_of(std::array<ArrayRef<EventId>, 3>{used.timeline.reads,
                                                       used.timeline.writes,
                                                       ends},
                      [&](ArrayRef<EventId> uses) {
                        return !search.excludes({.firsts = kept,
                                                 .seconds = uses,
                                                 .after = pairing.read->time,
                                                 .birth = used.birth,
                                                 .when = pairing.read->when});
                      });
}

/// Whether what frees or returns the copy, on these paths, can do so for the
/// source.
bool MergeAttempt::canTakeOver(const Pairing &pairing, Cond when) {
  const Buffer &source = trace.buffers[pairing.source];
  const Buffer &copy = trace.buffers[pairing.copy];
  const Event &read = *pairing.read;
  // Without a dealloc of the source, only its allocator tells how to free it.
  if (!when.implies(source.freed) &&
      (source.storage != Storage::Heap ||
       findRepetition(trace, read, source.birth) ||
       !isa<memref::AllocOp, memref::ReallocOp, CloneOp>(
           source.origin.getDefiningOp())))
    return false;
  bool isWhole = read.shown->extent == Extent::Whole && read.shown->keepsBase;
  if (!isWhole && copy.returned.meets(when))
    return false;
  Value base = stripViews(read.value);
  for (EventId id : copy.timeline.frees) {
    const Event &free = trace.events[id];
    if (merge.dropped.contains(free.op) || !free.when.meets(when))
      continue;
    bool canRedirect = isa<memref::DeallocOp>(free.op) &&
                       stripViews(free.value) == copy.origin;
    if (!isWhole &&
        !(canRedirect &&
          (base == source.origin || base.getType() == source.origin.getType())))
      return false;
    if (canRedirect && base != read.value)
      merge.redirected.insert(free.op);
  }
  return true;
}

/// Whether the copy stays within the scope that ends the stack memory of
/// `region`.
bool MergeAttempt::staysInScope(const Buffer &copy, Region *region) const {
  while (region != trace.body &&
         !region->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
    region = region->getParentRegion();
  return llvm::all_of(copy.aliases, [&](Value alias) -> bool {
    auto argument = dyn_cast<BlockArgument>(alias);
    return region->isAncestor(alias.getParentRegion()) &&
           !(argument && argument.getOwner() == &region->front());
  });
}

bool MergeAttempt::canShareLifetime(const Pairing &pairing) {
  const Buffer &source = trace.buffers[pairing.source];
  const Buffer &copy = trace.buffers[pairing.copy];
  Cond when = pairing.read->when;
  auto splitEnds = [&](const Buffer &buffer) {
    Cond dropped;
    for (EventId id : search.since(buffer.timeline.frees, pairing.read->time))
      if (search.spend() && merge.dropped.contains(trace.events[id].op))
        dropped |= trace.events[id].when & when;
    return std::pair(dropped,
                     ((buffer.freed | buffer.returned) & when) - dropped);
  };
  auto [sourceDropped, sourceKept] = splitEnds(source);
  auto [copyDropped, copyKept] = splitEnds(copy);
  if (isChain) {
    copyKept |= copyDropped;
    // The source must be out of use before the copy is handed on.
    for (ArrayRef<EventId> uses :
         {ArrayRef(copy.timeline.reads), ArrayRef(copy.timeline.frees)})
      for (EventId id : uses) {
        const Event &use = trace.events[id];
        if ((use.op == pairing.read->op || use.action == Action::Free) &&
            !(search.excludes({.firsts = id,
                               .seconds = source.timeline.reads,
                               .birth = use.time}) &&
              search.excludes({.firsts = id,
                               .seconds = source.timeline.writes,
                               .birth = use.time})))
          return false;
      }
  }
  if (sourceKept.meets(copyKept) || !sourceDropped.implies(copyKept))
    return false;
  if (!copyKept.isNever()) {
    merge.changesSource = true;
    if (!canTakeOver(pairing, copyKept) ||
        isUsedAfter(copy.timeline.frees, pairing, pairing.source))
      return false;
  }
  // A memref that was loaded may be of the stack too.
  if ((source.storage == Storage::Stack ||
       source.storage == Storage::Unknown) &&
      !staysInScope(copy, Value(source.origin).getParentRegion()))
    return false;
  // A free of any shared buffer may be one of the source.
  bool isFreedElsewhere = source.isShared() && !when.implies(source.freed);
  return !isUsedAfter(isFreedElsewhere ? trace.shared.frees
                                       : source.timeline.frees,
                      pairing, pairing.copy);
}

/// The terminators of the other ways into the join that follows `block`.
static SmallVector<Operation *> findOtherArms(Block *block) {
  SmallVector<Operation *> arms;
  if (isa<scf::IfOp, scf::IndexSwitchOp>(block->getParentOp())) {
    for (Region &region : block->getParentOp()->getRegions())
      if (!region.empty() && &region.front() != block)
        arms.push_back(&region.front().back());
  } else if (auto branch = dyn_cast<cf::BranchOp>(block->back())) {
    for (Block *other : branch.getDest()->getPredecessors()) {
      if (!isa<cf::BranchOp>(other->back()) || arms.size() > 8)
        return {};
      if (other != block)
        arms.push_back(&other->back());
    }
  }
  return arms;
}

/// The copy is in one arm of a branch, and the source is freed after the join.
/// Frees it at the end of the other arms instead.
bool MergeAttempt::sinkFree(const Event &free, Cond elsewhere) {
  const Pairing &pairing = merge.pairings.front();
  const Buffer &source = trace.buffers[pairing.source];
  Operation *copy = merge.copies.front();
  if (merge.pairings.size() != 1 || !merge.newFrees.empty() ||
      !source.isLocal() || !isa<memref::DeallocOp>(free.op) ||
      stripViews(pairing.read->value) != source.origin)
    return false;
  // A free after the join that names the source shows that every arm can.
  if (stripViews(free.value) != source.origin ||
      free.op->getBlock() == copy->getBlock())
    return false;
  Cond covered;
  for (Operation *arm : findOtherArms(copy->getBlock())) {
    auto runs = trace.endsByBlock.lookup(arm->getBlock());
    const BlockEnd *end =
        runs.size() == 1 ? &trace.blockEnds[runs[0]] : nullptr;
    if (!end || end->time < source.birth || end->time > free.time)
      return false;
    for (ArrayRef<EventId> uses :
         {ArrayRef(source.timeline.reads), ArrayRef(source.timeline.writes)})
      for (EventId id : search.since(uses, end->time))
        if (!search.spend() || trace.events[id].when.meets(end->reach))
          return false;
    covered |= end->reach;
    merge.newFrees.push_back(arm);
  }
  return covered == elsewhere &&
         !findRepetition(trace, *pairing.read, source.birth);
}

/// Whether the dropped deallocs free nothing but what is merged, once.
bool MergeAttempt::dropsOnlyMerged() {
  llvm::SmallDenseMap<BufferId, Cond> asCopy;
  llvm::SmallDenseMap<BufferId, Cond> asSource;
  for (const Pairing &pairing : merge.pairings) {
    Cond when = pairing.read->when;
    // Two copies that live at once must not both change their source.
    if (merge.changesSource && asSource[pairing.source].meets(when))
      return false;
    asSource[pairing.source] |= when;
    if (!isChain)
      asCopy[pairing.copy] |= when;
  }
  for (Operation *op : merge.dropped)
    for (EventId id : trace.getEvents(op)) {
      const Event &free = trace.events[id];
      Cond ofCopy = free.when & asCopy.lookup(free.buffer);
      Cond ofSource = free.when & asSource.lookup(free.buffer);
      Cond elsewhere = free.when - ofCopy - ofSource;
      if (!search.spend() || !isPlainFree(op) ||
          (!elsewhere.isNever() &&
           (ofSource.isNever() || !sinkFree(free, elsewhere))))
        return false;
    }
  return true;
}

bool MergeAttempt::tryDropping(Drop drop) {
  merge.dropped.clear();
  merge.redirected.clear();
  merge.newFrees.clear();
  for (const Pairing &pairing : merge.pairings) {
    auto add = [&](BufferId buffer, BufferId other) {
      for (EventId id : search.since(trace.buffers[buffer].timeline.frees,
                                     pairing.read->time)) {
        const Event &free = trace.events[id];
        if (!search.spend())
          return;
        if (free.when.meets(pairing.read->when) &&
            (drop != Drop::Earlier ||
             search.excludes({.firsts = trace.buffers[other].timeline.frees,
                              .seconds = id,
                              .after = pairing.read->time,
                              .birth = free.time})))
          merge.dropped.insert(free.op);
      }
    };
    if (drop != Drop::OfSource)
      add(pairing.copy, pairing.source);
    if (drop != Drop::OfCopy)
      add(pairing.source, pairing.copy);
  }
  bool changedSource = merge.changesSource;
  if (llvm::all_of(merge.dropped, isPlainFree) &&
      llvm::all_of(merge.pairings,
                   [&](const Pairing &p) { return canShareLifetime(p); }) &&
      dropsOnlyMerged() && !search.isSpent())
    return true;
  merge.changesSource = changedSource;
  return false;
}

/// Clones that meet, as in the arms of a branch, and are then freed by one
/// dealloc, can only go together.
bool MergeAttempt::tryGroup() {
  if (!isa<CloneOp>(merge.copies.front()) ||
      !planner.triedInGroup.insert(merge.copies.front()).second)
    return false;
  llvm::SmallSetVector<Operation *, 4> group(llvm::from_range, merge.copies);
  for (size_t index = 0; index < merge.pairings.size(); ++index)
    for (EventId id : trace.buffers[merge.pairings[index].copy].timeline.frees)
      for (EventId other : trace.getEvents(trace.events[id].op)) {
        Value origin = trace.buffers[trace.events[other].buffer].origin;
        auto clone = origin ? origin.getDefiningOp<CloneOp>() : nullptr;
        if (!clone || !search.spend())
          return false;
        if (group.insert(clone))
          merge.pairings.append(getPairings(trace, clone));
      }
  planner.triedInGroup.insert_range(group);
  merge.copies = group.takeVector();
  merge.lastUses.clear();
  return merge.copies.size() > 1 &&
         llvm::all_of(merge.pairings,
                      [&](const Pairing &pairing) {
                        Value origin = trace.buffers[pairing.source].origin;
                        return !llvm::is_contained(merge.copies,
                                                   origin.getDefiningOp()) &&
                               canShareContents(pairing);
                      }) &&
         tryDropping(Drop::OfCopy);
}

std::optional<Merge> MergeAttempt::run() {
  if (merge.pairings.empty() ||
      !llvm::all_of(merge.pairings,
                    [&](const Pairing &p) { return canShareContents(p); }))
    return std::nullopt;
  isChain = llvm::any_of(merge.pairings, [&](const Pairing &pairing) {
    return trace.buffers[pairing.source].origin ==
           trace.buffers[pairing.copy].origin;
  });
  if (isChain)
    return tryDropping(Drop::OfSource) ? std::optional(std::move(merge))
                                       : std::nullopt;
  if (tryDropping(Drop::OfCopy) || tryDropping(Drop::OfSource) ||
      tryDropping(Drop::Earlier) || tryGroup())
    return std::move(merge);
  return std::nullopt;
}

std::optional<Merge> MergePlanner::plan(Operation *copy) {
  if (!trace.isComplete())
    return std::nullopt;
  return MergeAttempt(*this, copy).run();
}
