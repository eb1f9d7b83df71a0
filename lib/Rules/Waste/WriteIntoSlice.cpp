// What is built only to be copied is built where it is going:
//
//   linalg.tanh ins(%x) outs(%t)          %pad = memref.alloc()
//   %pad = memref.alloc()                 linalg.fill ins(%zero) outs(%pad)
//   linalg.fill ins(%zero) outs(%pad)  => %mid = memref.subview %pad
//   %mid = memref.subview %pad            linalg.tanh ins(%x) outs(%mid)
//   memref.copy %t, %mid
//
// The copy is the last use of %t. The producer is the last op to overwrite all
// of %t, or else its first use; from there on, each use takes any layout and
// gets %mid instead. The elements of %mid are distinct, so it ends up with what
// %t held. From the producer to the copy nothing else touches those elements,
// so nobody sees them change early. The exception is a fill that is the first
// use of the destination: the copy overwrote it there, and now the producer
// does.
#include "Buffers/Accesses.h"
#include "Buffers/Order.h"
#include "Buffers/Views.h"
#include "Rules/Bufferization/TensorFixes.h"
#include "Rules/Waste/Moves.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace bufferlens;

/// How many accesses of the destination are compared with the slice.
static constexpr unsigned kMaxCompared = 64;

namespace {
/// The uses of a temporary that make the value that is copied.
struct Production {
  /// The op of the block that holds the first of them.
  Operation *start = nullptr;
  SmallVector<OpOperand *> operands;
  /// They are all its uses.
  bool isWholeLife = false;
};
} // namespace

static bool takesAnyLayout(OpOperand &operand) {
  Operation *op = operand.getOwner();
  return isModelled(op) && !reliesOnAlignment(operand) &&
         isa<linalg::LinalgOp, memref::CopyOp, memref::LoadOp, memref::StoreOp,
             affine::AffineLoadOp, affine::AffineStoreOp>(op);
}

static std::optional<Production> findProduction(const LiveRange &temporary) {
  Production production;
  for (Operation *use : llvm::reverse(ArrayRef(temporary.uses).drop_back())) {
    production.start = temporary.getBlock()->findAncestorOpInBlock(*use);
    SmallVector<OpOperand *, 2> operands;
    for (OpOperand &operand : use->getOpOperands())
      if (stripViews(operand.get()) == temporary.origin)
        operands.push_back(&operand);
    auto isRetypable = [&](OpOperand *operand) {
      return operand->get() == temporary.origin && takesAnyLayout(*operand);
    };
    // Its other operands keep reading what the temporary held before.
    if (auto *const *init = llvm::find_if(
            operands, [](OpOperand *o) { return overwritesAll(*o); });
        init != operands.end() && use == production.start &&
        isRetypable(*init)) {
      bool isReadInBody =
          !production.operands.empty() &&
          use->isAncestor(production.operands.back()->getOwner());
      if (isReadInBody ||
          (operands.size() > 1 &&
           !findElementwiseInput(use, temporary.origin, temporary.origin)))
        return std::nullopt;
      production.operands.push_back(*init);
      production.isWholeLife =
          use == temporary.uses.front() && operands.size() == 1;
      return production;
    }
    if (!llvm::all_of(operands, isRetypable))
      return std::nullopt;
    production.operands.append(operands);
  }
  production.isWholeLife = true;
  return production.start ? std::optional(production) : std::nullopt;
}

/// The earliest time of the op, or of one that it holds, in the run that ends
/// in `read`.
static unsigned findStartTime(const Trace &trace, const Production &production,
                              const Event &read) {
  const Buffer &temporary = trace.buffers[read.buffer];
  unsigned start = read.time;
  for (EventId id : llvm::concat<const EventId>(temporary.timeline.reads,
                                                temporary.timeline.writes))
    if (const Event &event = trace.events[id];
        production.start->isAncestor(event.op))
      start = std::min(start, event.time);
  // A loop or a branch may touch the destination before it first uses the
  // temporary.
  production.start->walk([&](Operation *op) {
    for (EventId id : trace.getEvents(op))
      if (unsigned time = trace.events[id].time; time > temporary.birth)
        start = std::min(start, time);
  });
  return start;
}

/// Whether nothing but `fill` touches the slice from `start` until the copy.
static bool isUntouched(Survey &survey, const Event &write, unsigned start,
                        Operation *fill) {
  const Trace &trace = survey.trace;
  OrderSearch search(trace);
  const Timeline &family = survey.families.getFamily(write.buffer);
  for (ArrayRef<EventId> events :
       {ArrayRef(family.reads), ArrayRef(family.writes)}) {
    for (auto [count, id] : llvm::enumerate(search.since(events, start - 1))) {
      const Event &other = trace.events[id];
      if (other.time >= write.time)
        break;
      if (count == kMaxCompared ||
          (other.op != fill &&
           (other.buffer != write.buffer ||
            !getAccess(other).elements.isDisjointFrom(*write.shown))))
        return false;
    }
  }
  return true;
}

/// Whether the destination can be held from the producer on, and takes that
/// room.
static bool findRoom(Survey &survey, Headroom &room, const LiveRange &temporary,
                     const LiveRange &destination,
                     const Production &production) {
  std::optional<uint64_t> added = getStaticBytes(destination.origin.getType());
  std::optional<uint64_t> saved = getStaticBytes(temporary.origin.getType());
  if (!added || !saved)
    return false;
  uint64_t bytes =
      *added - (production.isWholeLife ? std::min(*added, *saved) : 0);
  Headroom::Stretch early{survey.ranges.getIndex(production.start),
                          survey.ranges.getIndex(destination.getAllocation())};
  if (!room.fits(early, bytes))
    return false;
  if (survey.isPlanning())
    room.take(early, bytes);
  return true;
}

static void check(Survey &survey, const LiveRange &temporary, Operation *copy,
                  std::optional<Headroom> &room) {
  const Trace &trace = survey.trace;
  Value slice = matchCopy(copy)->target->get();
  auto sliceType = dyn_cast<MemRefType>(slice.getType());
  auto type = cast<MemRefType>(temporary.origin.getType());
  std::optional<Production> production = findProduction(temporary);
  if (!production || !sliceType || sliceType.getShape() != type.getShape() ||
      sliceType.getMemorySpace() != type.getMemorySpace() ||
      !Elements::allOf(type).isDistinct)
    return;

  const LiveRange *destination = survey.ranges.find(stripViews(slice));
  Operation *allocation =
      destination ? destination->origin.getDefiningOp<memref::AllocOp>()
                  : nullptr;
  SetVector<Operation *> moved;
  if (failed(gatherProducers(slice, production->start, moved, allocation)))
    return;
  Operation *fill = destination ? destination->uses.front() : nullptr;
  if (!fill || !fillsOnly(fill, *destination) ||
      fill->getBlock() != copy->getBlock() ||
      !production->start->isBeforeInBlock(fill) || !fill->isBeforeInBlock(copy))
    fill = nullptr;
  else if (failed(gatherProducers(matchFill(fill), production->start, moved)) ||
           failed(gatherProducers(fill->getOperands().back(), production->start,
                                  moved, allocation)))
    return;

  std::string name = survey.quote(slice);
  Fix fix{"write to " + name + " directly (saves 1 copy)"};
  survey.claim(fix, temporary);
  // An assertion on the way may be what keeps the slice within its buffer.
  if (auto view = slice.getDefiningOp<memref::SubViewOp>();
      view && view->getNumOperands() > 1)
    fix.assume(findGuard(production->start, copy, /*mayTrap=*/true));
  ArrayRef<EventId> events = trace.getEvents(copy);
  SmallVector<Pairing> pairings = getPairings(trace, copy);
  if (pairings.empty() || events.size() != 2 * pairings.size())
    return;
  for (const Pairing &pairing : pairings) {
    const Event &write = *std::next(pairing.read);
    unsigned start = findStartTime(trace, *production, *pairing.read);
    if (pairing.source == pairing.copy ||
        !trace.buffers[write.buffer].isFixable() || !write.shown->isDistinct ||
        !isUntouched(survey, write, start, fill))
      return;
    // Two such fixes have each seen to it that the other's slice is apart.
    claim(fix, trace, write.buffer,
          survey.isPlanning() ? Need::ReasonsAbout : Need::Changes,
          {start, write.time});
    assumeNoOtherThread(fix, trace, write.buffer, write);
  }
  if (moved.contains(allocation)) {
    if (!room)
      room = survey.getHeadroom(0, /*everywhere=*/true);
    if (!findRoom(survey, *room, temporary, *destination, *production))
      return;
  }

  if (fill)
    moved.insert(fill);
  moveInOrder(fix.rewrite, moved.getArrayRef(),
              Place::before(production->start));
  for (OpOperand *operand : production->operands)
    fix.rewrite.setOperand(*operand, slice);
  SmallVector<Operation *> erased{copy};
  if (production->isWholeLife) {
    erased.append({temporary.getAllocation(), temporary.free});
    erased.append(temporary.views);
  }
  eraseOps(fix.rewrite, erased);
  std::string source = survey.quote(temporary.origin);
  if (Report *report = survey.offer(
          kCopyIntoDestination, copy,
          source + " can be computed straight into " + name, std::move(fix)))
    report->note(production->start, source + " is computed from here on");
}

void bufferlens::findWritesIntoSlices(Survey &survey) {
  std::optional<Headroom> room;
  for (const LiveRange &range : survey.ranges.getAll()) {
    std::optional<CopyOperands> copy =
        range.lastUse ? matchCopy(range.lastUse) : std::nullopt;
    if (copy && copy->source->get() == range.origin && range.free &&
        !range.isMerged && !range.isCloned &&
        isa<memref::AllocOp>(range.getAllocation()))
      check(survey, range, range.lastUse, room);
  }
}
