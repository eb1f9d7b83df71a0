// A buffer is held only from its first use to its last:
//
//   %a = memref.alloc()                  ... ins(%x) outs(%y)
//   ... ins(%x) outs(%y)                 memref.dealloc %x
//   memref.dealloc %x             =>     %a = memref.alloc()
//   ... ins(%y) outs(%a)                 ... ins(%y) outs(%a)
//   %b = memref.alloc()                  memref.dealloc %y
//   memref.dealloc %y                    %b = memref.alloc()
//
// Ops move only within their block, so each runs on the same paths, and as
// often, as before. None passes an op that names the buffer or an alias.
// Nothing else can reach the buffer or look at its address, or it would have no
// live range, so the ops that are passed cannot tell. A fill that is the first
// use reads no memory, and can move with the allocation.
#include "Buffers/Accesses.h"
#include "Buffers/Views.h"
#include "Rules/Waste/MemoryPlan.h"
#include "Rules/Waste/Moves.h"
#include "Support/Words.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace bufferlens;

/// The `scf.if` around a dealloc, if it holds nothing but deallocs and views,
/// as it does for an ownership flag. Otherwise the dealloc.
static Operation *findUnit(Operation *free) {
  auto branch = dyn_cast<scf::IfOp>(free->getParentOp());
  bool onlyFrees = branch && branch->getNumResults() == 0 &&
                   llvm::all_of(branch->getRegions(), [](Region &region) {
                     return llvm::all_of(region.getOps(), [](Operation &op) {
                       return isPlainFree(&op) || isa<scf::YieldOp>(op) ||
                              (op.getNumOperands() != 0 &&
                               isPureView(&op, op.getOperand(0)));
                     });
                   });
  return onlyFrees ? branch : free;
}

static void offerEarlierFree(Survey &survey, Operation *free, Operation *first,
                             Operation *lastUse, Fix fix) {
  const LiveRanges &ranges = survey.ranges;
  size_t passed = ranges.countAllocations(ranges.getIndex(first) - 1,
                                          ranges.getIndex(free));
  if (passed == 0)
    return;
  std::string name = survey.quote(stripViews(free->getOperand(0)));
  fix.title = "free " + name + " after its last use";
  Report *report = survey.offer(kLateDealloc, free,
                                name + " is held past its last use, through " +
                                    countOf(passed, "more allocation"),
                                std::move(fix));
  if (report && lastUse)
    report->note(lastUse, name + " is last used here");
}

/// For a dealloc that is one of several, or is under a flag.
static void checkUnit(Survey &survey, Operation *unit) {
  Fix fix;
  Operation *lastUse = nullptr;
  Operation *firstFree = nullptr;
  WalkResult result = unit->walk([&](Operation *op) {
    for (EventId id : survey.trace.getEvents(op)) {
      const LiveRange *range = survey.ranges.find(
          survey.trace.buffers[survey.trace.events[id].buffer].origin);
      if (!range || range->free)
        return WalkResult::interrupt();
      survey.claim(fix, *range);
      firstFree = firstFree ? firstFree : op;
      Operation *use = survey.ranges.findUseBefore(*range, unit);
      if (use && (!lastUse || lastUse->isBeforeInBlock(use)))
        lastUse = use;
    }
    return WalkResult::advance();
  });
  if (result.wasInterrupted() || !firstFree)
    return;

  SetVector<Value> operands(llvm::from_range, unit->getOperands());
  getUsedValuesDefinedAbove(unit->getRegions(), operands);
  Operation *first =
      lastUse ? lastUse->getNextNode() : &unit->getBlock()->front();
  SetVector<Operation *> moved;
  for (Value operand : operands) {
    SetVector<Operation *> producers;
    if (failed(gatherProducers(operand, first, producers)))
      first = operand.getDefiningOp()->getNextNode();
    else
      moved.insert_range(producers);
  }
  moved.remove_if([&](Operation *op) { return op->isBeforeInBlock(first); });
  while (moved.remove(first))
    first = first->getNextNode();
  if (first == unit)
    return;
  moved.insert(unit);
  moveInOrder(fix.rewrite, moved.getArrayRef(),
              lastUse == first->getPrevNode() && lastUse
                  ? Place::after(lastUse)
                  : Place::before(first));
  offerEarlierFree(survey, firstFree, first, lastUse, std::move(fix));
}

void bufferlens::findLateDeallocs(Survey &survey) {
  DenseSet<Operation *> units;
  for (const LiveRange &range : survey.ranges.getAll()) {
    if (range.free && range.lastUse) {
      Fix fix;
      survey.claim(fix, range);
      moveFree(fix.rewrite, range, Place::after(range.lastUse));
      offerEarlierFree(survey, range.free, range.lastUse->getNextNode(),
                       range.lastUse, std::move(fix));
      continue;
    }
    for (Operation *free : llvm::make_filter_range(range.frees, isPlainFree))
      if (Operation *unit = findUnit(free); units.insert(unit).second)
        checkUnit(survey, unit);
  }
}

/// Returns whether the buffer can begin at `start`, and that would help.
static bool offerLaterAllocation(Survey &survey, const LiveRange &range,
                                 Operation *fill, Operation *start) {
  const LiveRanges &ranges = survey.ranges;
  std::optional<SmallVector<Operation *>> moved =
      findViewsBefore(ranges, range, start);
  if (!moved ||
      ranges.countFrees(ranges.getIndex(fill ? fill : range.getAllocation()),
                        ranges.getIndex(start)) == 0)
    return false;
  moved->push_back(range.getAllocation());
  if (fill)
    moved->push_back(fill);
  std::string name = survey.quote(range.origin);
  Fix fix{(fill ? "allocate and fill " : "allocate ") + name +
          " where it is needed"};
  survey.claim(fix, range);
  moveInOrder(fix.rewrite, *moved, Place::before(start));
  Operation *at =
      range.frees.empty() ? range.getAllocation() : range.frees.front();
  if (Report *report =
          survey.offer(kLateDealloc, at,
                       name + " is allocated long before it is needed, while "
                              "other buffers are still held",
                       std::move(fix)))
    report->note(range.getAllocation(), name + " is allocated here")
        .note(start, name + " is first needed here");
  return true;
}

void bufferlens::findEarlyAllocations(Survey &survey) {
  for (const LiveRange &range : survey.ranges.getAll()) {
    if (!isa<memref::AllocOp>(range.getAllocation()) || !range.firstUse)
      continue;
    Operation *second =
        range.uses.size() > 1 && range.uses.front() == range.firstUse
            ? range.getBlock()->findAncestorOpInBlock(*range.uses[1])
            : nullptr;
    if (!second || !fillsOnly(range.firstUse, range) ||
        !offerLaterAllocation(survey, range, range.firstUse, second))
      offerLaterAllocation(survey, range, nullptr, range.firstUse);
  }
}

const Rule bufferlens::kLateDealloc = {
    .name = "late-dealloc",
    .category = Category::Waste,
    .severity = Severity::Hint,
    .summary = "A buffer is held past its last use, or is made long before its "
               "first, while others are allocated.",
    .explanation = R"(
`--buffer-deallocation-pipeline` frees everything at the end of its block, so a
function's peak is the sum of all its temporaries.

The rule sees through `scf.if %true` and ownership flags. It is silent if moving
the op would pass no allocation, and on a buffer whose address is taken or that
is stored.

The fix moves the dealloc up to the last use. Or it moves the allocation down to
the first use, along with its views and the fill that initializes it.
)",
    .example = R"(
func.func @widen(%in: memref<8xf32>, %w: memref<16x8xf32>) {
  %a = memref.alloc() : memref<8xf32>
  linalg.exp ins(%in : memref<8xf32>) outs(%a : memref<8xf32>)
  %b = memref.alloc() : memref<16x8xf32>
  linalg.broadcast ins(%a : memref<8xf32>) outs(%b : memref<16x8xf32>) dimensions = [0]
  %c = memref.alloc() : memref<8x16xf32>
  linalg.transpose ins(%b : memref<16x8xf32>) outs(%c : memref<8x16xf32>) permutation = [1, 0]
  linalg.transpose ins(%c : memref<8x16xf32>) outs(%w : memref<16x8xf32>) permutation = [1, 0]
  memref.dealloc %a : memref<8xf32>
  memref.dealloc %b : memref<16x8xf32>
  memref.dealloc %c : memref<8x16xf32>
  return
}
)",
    .check = reportSavings<kLateDealloc>,
    .isSlow = true,
};
