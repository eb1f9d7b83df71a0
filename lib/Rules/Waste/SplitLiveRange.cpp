// A buffer that holds several values in turn need not be held between them:
//
//   ... outs(%a)                   ... outs(%a)
//   ... ins(%a)                    ... ins(%a)
//   %big = memref.alloc()          memref.dealloc %a
//   ...                      =>    %big = memref.alloc()
//   linalg.fill outs(%a)           ...
//                                  %a_0 = memref.alloc()
//                                  linalg.fill outs(%a_0)
//
// Bufferization leaves these where CSE has merged `tensor.empty`s. An op of the
// buffer's own block overwrites all of it without reading any, so nothing that
// follows depends on what it held, and no view is used on both sides.
//
// Alone, this only adds an allocation. It is a step of plans, in which later
// phases move the new allocation down and share buffers again where that costs
// nothing.
#include "Buffers/Accesses.h"
#include "Buffers/Views.h"
#include "Rules/Waste/Moves.h"
#include "Support/Bytes.h"

using namespace bufferlens;

/// A buffer below this share of the largest is not worth a new name.
static constexpr uint64_t kLeastShare = 64;

namespace {
/// An operand that names the allocation, and the stretch of text in which it or
/// its views are used.
struct UsedStretch {
  OpOperand *operand;
  unsigned first;
  unsigned last;
};
} // namespace

static UsedStretch findUsedStretch(const LiveRanges &ranges,
                                   OpOperand &operand) {
  UsedStretch reach{&operand, ~0U, 0};
  for (SmallVector<OpOperand *> open{&operand}; !open.empty();) {
    OpOperand *use = open.pop_back_val();
    Operation *user = use->getOwner();
    if (isPureView(user, use->get()) && !user->use_empty()) {
      llvm::append_range(open, llvm::make_pointer_range(user->getUses()));
      continue;
    }
    reach.first = std::min(reach.first, ranges.getIndex(user));
    reach.last = std::max(reach.last, ranges.getIndex(user));
  }
  return reach;
}

static bool startsNewValue(const LiveRange &range, Operation *op) {
  auto operands =
      llvm::make_filter_range(op->getOpOperands(), [&](OpOperand &operand) {
        return stripViews(operand.get()) == range.origin;
      });
  return op->getBlock() == range.getBlock() && isPlainWrite(op) &&
         llvm::hasSingleElement(operands) && overwritesAll(*operands.begin()) &&
         showsAllInOrder(operands.begin()->get());
}

/// A view that also counts as a use, such as a reshape, can be used on both
/// sides of a split.
static bool makesView(Operation *use) {
  return llvm::any_of(use->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
}

static void split(Survey &survey, const LiveRange &range,
                  memref::AllocOp alloc) {
  const LiveRanges &ranges = survey.ranges;
  SmallVector<UsedStretch> reaches;
  for (OpOperand &operand : alloc->getUses())
    reaches.push_back(findUsedStretch(ranges, operand));
  llvm::stable_sort(reaches,
                    [](auto &a, auto &b) { return a.first < b.first; });

  Fix fix;
  survey.claim(fix, range);
  ValueRef current = range.origin;
  const UsedStretch *next = reaches.begin();
  unsigned reached = 0;
  auto assignUpTo = [&](unsigned end) {
    for (; next != reaches.end() && next->first < end; ++next) {
      reached = std::max(reached, next->last);
      if (!current.value)
        fix.rewrite.setOperand(*next->operand, current);
    }
  };
  for (auto [index, use] : llvm::drop_begin(llvm::enumerate(range.uses))) {
    unsigned start = ranges.getIndex(use);
    assignUpTo(start);
    Operation *previous =
        range.getBlock()->findAncestorOpInBlock(*range.uses[index - 1]);
    bool isUsedInBody =
        index + 1 < range.uses.size() && use->isAncestor(range.uses[index + 1]);
    if (reached >= start || !previous || isUsedInBody ||
        !startsNewValue(range, use) ||
        (!range.frees.empty() &&
         ranges.getIndex(range.frees.front()) < start) ||
        ranges.countAllocations(ranges.getEndIndex(previous), start) == 0)
      continue;
    insertDealloc(fix.rewrite, Place::after(previous), current);
    current = fix.rewrite.insert(
        Place::after(alloc), {},
        [type = alloc.getType(), alignment = alloc.getAlignmentAttr()](
            OpBuilder &builder, Location loc, ValueRange) {
          return memref::AllocOp::create(builder, loc, type, alignment);
        },
        "alloc");
  }
  assignUpTo(~0U);
  if (!current.value)
    survey.offer(kLateDealloc, range.free ? range.free : alloc, "",
                 std::move(fix));
}

void bufferlens::findLiveRangesToSplit(Survey &survey) {
  assert(survey.isPlanning() && "alone, it saves nothing");

  uint64_t largest = 0;
  for (const LiveRange &range : survey.ranges.getAll())
    largest =
        std::max(largest, getStaticBytes(range.origin.getType()).value_or(0));
  for (const LiveRange &range : survey.ranges.getAll()) {
    auto alloc = range.origin.getDefiningOp<memref::AllocOp>();
    if (alloc && range.uses.size() > 1 && isAsAligned(alloc, alloc) &&
        !range.isMerged && !range.isCloned &&
        llvm::none_of(range.uses, makesView) &&
        alloc->getParentRegion() == survey.trace.body &&
        survey.trace.body->hasOneBlock() &&
        getStaticBytes(alloc.getType()) > largest / kLeastShare)
      split(survey, range, alloc);
  }
}
