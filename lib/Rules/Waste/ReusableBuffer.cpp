// A new buffer takes over the memory of one that is no longer needed:
//
//   %a = memref.alloc()                    %a = memref.alloc()
//   linalg.exp ins(%x) outs(%a)            linalg.exp ins(%x) outs(%a)
//   %b = memref.alloc()             =>
//   linalg.tanh ins(%a) outs(%b)           linalg.tanh ins(%a) outs(%a)
//   memref.dealloc %a
//   return %b                              return %a
//
// Both are made in one block, so they come in pairs. %a is freed whenever %b is
// made, and that dealloc goes; whatever ended %b now ends %a, which has its
// size and alignment. A new buffer's contents are undefined, so it may start
// with any. And no use of %a follows the first use of %b, or the two are one op
// that reads each element of %a only to write that same element.
#include "Buffers/Accesses.h"
#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Rules/Waste/MemoryPlan.h"
#include "Rules/Waste/Moves.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

#include <map>

using namespace bufferlens;

namespace {
/// Hands buffers on. In a plan, a buffer that got another's memory may pass it
/// on in turn.
class Reuser {
public:
  explicit Reuser(Survey &survey) : survey(survey) {}

  bool canGive(const LiveRange &old, const LiveRange &fresh) const;
  /// `value` shows all of `old`, and has the type of `fresh`.
  bool offer(const LiveRange &old, const LiveRange &fresh, Value value,
             const Twine &message);

private:
  Value resolve(Value value) const { return replaced.lookup_or(value, value); }

  Survey &survey;
  DenseMap<Value, Value> replaced;
  /// For each buffer that was replaced, the allocation that now holds it.
  DenseMap<Value, Value> holders;
  DenseSet<Value> given;
};
} // namespace

static memref::AllocOp getAlloc(const LiveRange &range) {
  return range.origin.getDefiningOp<memref::AllocOp>();
}

bool Reuser::canGive(const LiveRange &old, const LiveRange &fresh) const {
  return old.free && old.lastUse && !old.isCloned &&
         !given.contains(old.origin) && old.getBlock() == fresh.getBlock() &&
         isAsAligned(getAlloc(old), getAlloc(fresh));
}

bool Reuser::offer(const LiveRange &old, const LiveRange &fresh, Value value,
                   const Twine &message) {
  std::optional<SmallVector<Operation *>> views =
      findViewsBefore(survey.ranges, fresh, fresh.firstUse);
  if (!views)
    return false;
  std::string name = survey.quote(old.origin);
  Fix fix{"use " + name + " instead of " + survey.quote(fresh.origin) +
          " (saves 1 allocation)"};
  survey.claim(fix, old);
  survey.claim(fix, fresh);
  value = resolve(value);
  Value holder = holders.lookup_or(old.origin, old.origin);
  // The memory may come into being only after the new buffer's first views.
  if (!views->empty() && survey.ranges.getIndex(views->front()) <=
                             survey.ranges.getEndIndex(old.lastUse))
    moveInOrder(fix.rewrite, *views, Place::before(fresh.firstUse));
  fix.rewrite.replaceUses(fresh.origin, value);
  if (fresh.free && value != holder)
    fix.rewrite.setOperand(fresh.free->getOpOperand(0), holder);
  SmallVector<Operation *> erased{fresh.getAllocation(), old.free};
  if (old.lastUse == fresh.firstUse && matchCopy(old.lastUse))
    erased.push_back(old.lastUse);
  eraseOps(fix.rewrite, erased);

  Report *report = survey.offer(kReusableBuffer, fresh.getAllocation(), message,
                                std::move(fix));
  if (!report)
    return false;
  report->note(old.lastUse, name + " is last used here");
  if (survey.isPlanning()) {
    replaced[fresh.origin] = value;
    holders[fresh.origin] = holder;
    given.insert(old.origin);
  }
  return true;
}

/// The buffers that are used in their own block, by their first use.
static SmallVector<const LiveRange *> sortByFirstUse(const LiveRanges &ranges) {
  SmallVector<const LiveRange *> sorted;
  for (const LiveRange &range : ranges.getAll())
    if (getAlloc(range) && range.firstUse)
      sorted.push_back(&range);
  llvm::stable_sort(sorted, [&](const LiveRange *a, const LiveRange *b) {
    return ranges.getIndex(a->firstUse) < ranges.getIndex(b->firstUse);
  });
  return sorted;
}

/// A value with the type of `fresh` that shows the memory of `old`, or null.
static Value findOverwritable(const LiveRange &old, const LiveRange &fresh) {
  Operation *op = fresh.firstUse;
  bool isInBody = llvm::any_of(
      fresh.uses, [&](Operation *use) { return op->isProperAncestor(use); });
  OpOperand *input = old.isMerged || old.uses.back() != op || isInBody
                         ? nullptr
                         : findElementwiseInput(op, old.origin, fresh.origin);
  if (!input)
    return nullptr;
  // The op shows only its own operands to have the same dynamic sizes.
  auto type = cast<MemRefType>(fresh.origin.getType());
  if (!type.hasStaticShape())
    return input->get() == old.origin &&
                   llvm::is_contained(op->getOperands(), fresh.origin) &&
                   (affine::isTopLevelValue(old.origin) ||
                    !givesAffineSymbol(fresh.origin))
               ? old.origin
               : nullptr;
  if (old.origin.getType() == type)
    return old.origin;
  return input->get().getType() == type && !givesAffineSymbol(fresh.origin)
             ? input->get()
             : nullptr;
}

void bufferlens::findInPlaceUpdates(Survey &survey) {
  Reuser reuser(survey);
  for (const LiveRange *fresh : sortByFirstUse(survey.ranges)) {
    for (Value operand : fresh->firstUse->getOperands()) {
      const LiveRange *old = survey.ranges.find(stripViews(operand));
      Value value = old && old != fresh && reuser.canGive(*old, *fresh)
                        ? findOverwritable(*old, *fresh)
                        : nullptr;
      if (value && reuser.offer(*old, *fresh, value,
                                survey.quote(fresh->origin) +
                                    " can be computed in place in " +
                                    survey.quote(old->origin)))
        break;
    }
  }
}

void bufferlens::findDeadBuffersToReuse(Survey &survey) {
  // Those that were used last come first, since they leave the least gap.
  constexpr unsigned kMaxTried = 8;
  const LiveRanges &ranges = survey.ranges;
  Reuser reuser(survey);
  std::optional<Headroom> room;
  DenseMap<std::pair<Block *, Type>,
           std::multimap<unsigned, const LiveRange *, std::greater<>>>
      byLastUse;
  for (const LiveRange *fresh : sortByFirstUse(ranges)) {
    auto &candidates = byLastUse[{fresh->getBlock(), fresh->origin.getType()}];
    std::optional<uint64_t> bytes = getStaticBytes(fresh->origin.getType());
    auto next = candidates.upper_bound(ranges.getIndex(fresh->firstUse));
    for (unsigned tried = 0; next != candidates.end() && tried < kMaxTried;
         ++tried, ++next) {
      const LiveRange &old = *next->second;
      if (!reuser.canGive(old, *fresh) ||
          getAlloc(old).getDynamicSizes() != getAlloc(*fresh).getDynamicSizes())
        continue;
      Headroom::Stretch gap{ranges.getIndex(old.free),
                            ranges.getIndex(fresh->getAllocation())};
      if (!room)
        room = survey.getHeadroom();
      if (!room->fits(gap, bytes) ||
          !reuser.offer(old, *fresh, old.origin,
                        survey.quote(old.origin) +
                            " is dead by now, and can serve as " +
                            survey.quote(fresh->origin)))
        continue;
      if (survey.isPlanning()) {
        room->take(gap, bytes);
        candidates.erase(next);
      }
      break;
    }
    if (fresh->free && fresh->lastUse)
      candidates.emplace(ranges.getEndIndex(fresh->lastUse), fresh);
  }
}

const Rule bufferlens::kReusableBuffer = {
    .name = "reusable-buffer",
    .category = Category::Waste,
    .severity = Severity::Hint,
    .summary =
        "A buffer that is dead by then can serve, or an elementwise op can "
        "overwrite an input that dies there.",
    .explanation = R"(
Bufferization gives each `tensor.empty` a buffer of its own, and never writes a
result over an input.

A Linalg op, generic or named, works in place if it reads and writes the two
buffers through the same indexing map, and visits each element once. Otherwise a
buffer of the same type and block can be used again, unless holding it until then
would raise the function's peak. The rule is silent if the old buffer is less
aligned, or has been cloned.

The fix uses the old buffer, and removes its dealloc and the new allocation.
)",
    .example = R"(
func.func @chain(%in: memref<64xf32>) -> memref<64xf32> {
  %a = memref.alloc() : memref<64xf32>
  linalg.exp ins(%in : memref<64xf32>) outs(%a : memref<64xf32>)
  %b = memref.alloc() : memref<64xf32>
  linalg.tanh ins(%a : memref<64xf32>) outs(%b : memref<64xf32>)
  memref.dealloc %a : memref<64xf32>
  return %b : memref<64xf32>
}
)",
    .check = reportSavings<kReusableBuffer>,
    .isSlow = true,
};
