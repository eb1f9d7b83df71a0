// A loop that replaces its carried buffer on each iteration needs at most two:
//
//   %r = scf.for ... iter_args(%old = %init) {
//     %new = memref.alloc()
//     ... ins(%old) outs(%new)
//     memref.dealloc %old
//     scf.yield %new
//   }
//
// If %old is done with when %new is first written, or one elementwise op does
// both, %new can be %old. Otherwise %new is whichever of two buffers %old is
// not, and the one that is not the result is freed after the loop.
//
// If the first iteration frees %init, then %init is one of those buffers. Under
// an ownership flag that starts as false it is left alone, and the loop must
// surely run, since its result is then a new buffer.
//
// The proof needs no trace. Within the loop both values have only uses that
// neither keep them nor see their address. After it, the result is a buffer
// with the same contents, alignment and owner as before, and no other name.
#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Rules/Waste/Moves.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/Affine/IR/AffineMemoryOpInterfaces.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace bufferlens;

namespace {
/// What the loop's body does with a value and its views.
struct Uses {
  /// In the order of the text.
  SmallVector<Operation *> accesses;
  SmallVector<Operation *, 1> frees;
  SmallVector<Operation *> views;
  unsigned numYields = 0;
};

struct Carried {
  scf::ForOp loop;
  BlockArgument old;
  memref::AllocOp alloc;
  Uses oldUses;
  Uses newUses;
};
} // namespace

/// Whether the op, and all around it up to `outer`, is modelled.
static bool isModelledUpTo(Operation *op, Operation *outer) {
  for (; op != outer; op = op->getParentOp())
    if (!isModelled(op))
      return false;
  return true;
}

static bool isPlainAccess(Operation *op, bool areCallsKnown) {
  if (isa<CallOpInterface>(op))
    return areCallsKnown &&
           llvm::none_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
  return isa<linalg::LinalgOp, memref::LoadOp, memref::StoreOp, memref::CopyOp,
             memref::DimOp, affine::AffineReadOpInterface,
             affine::AffineWriteOpInterface>(op) ||
         op->getName().getDialectNamespace() == "vector";
}

/// None if the body may keep the value, or see its address.
static std::optional<Uses> collectUses(Survey &survey, scf::ForOp loop,
                                       Value value, bool areCallsKnown) {
  Uses uses;
  for (SmallVector<Value> names{value}; !names.empty();) {
    Value name = names.pop_back_val();
    for (OpOperand &use : name.getUses()) {
      Operation *user = use.getOwner();
      bool isStored =
          isa<memref::StoreOp, affine::AffineWriteOpInterface>(user) &&
          use.getOperandNumber() == 0;
      if (!isModelledUpTo(user, loop) || isStored)
        return std::nullopt;
      if (isPureView(user, name))
        names.push_back(uses.views.emplace_back(user)->getResult(0));
      else if (isa<memref::DeallocOp>(user))
        uses.frees.push_back(user);
      else if (user == loop.getBody()->getTerminator())
        ++uses.numYields;
      else if (isPlainAccess(user, areCallsKnown))
        uses.accesses.push_back(user);
      else
        return std::nullopt;
    }
  }
  llvm::sort(uses.accesses, [&](Operation *a, Operation *b) {
    return survey.ranges.getIndex(a) < survey.ranges.getIndex(b);
  });
  return uses;
}

/// Whether the first iteration runs the dealloc, if all later ones surely do.
static std::optional<bool> isInitFreed(scf::ForOp loop, Operation *free) {
  if (free->getParentOp() == loop)
    return true;
  auto branch = dyn_cast<scf::IfOp>(free->getParentOp());
  if (!branch || branch->getParentOp() != loop ||
      free->getBlock() != branch.thenBlock())
    return std::nullopt;
  if (matchPattern(branch.getCondition(), m_One()))
    return true;
  auto flag = dyn_cast<BlockArgument>(branch.getCondition());
  OpOperand *next = flag ? loop.getTiedLoopYieldedValue(flag) : nullptr;
  if (!next || !matchPattern(next->get(), m_One()))
    return std::nullopt;
  std::optional<int64_t> first =
      getConstantIntValue(loop.getTiedLoopInit(flag)->get());
  return first ? std::optional(*first != 0) : std::nullopt;
}

/// Whether the initial buffer is the loop's alone, and as good as a new one.
static bool canTakeOverInit(Survey &survey, Carried &carried, Fix &fix) {
  Value init = carried.loop.getTiedLoopInit(carried.old)->get();
  const LiveRange *range = survey.ranges.find(init);
  if (!range || range->isCloned ||
      !isAsAligned(init.getDefiningOp<memref::AllocOp>(), carried.alloc))
    return false;
  survey.claim(fix, *range);
  return llvm::count_if(carried.loop.getInits(),
                        [&](Value other) {
                          return llvm::any_of(range->buffers, [&](BufferId id) {
                            return other == init ||
                                   llvm::is_contained(
                                       survey.trace.buffers[id].aliases, other);
                          });
                        }) == 1 &&
         llvm::all_of(range->uses,
                      [&](Operation *use) {
                        return !carried.loop->isProperAncestor(use) ||
                               llvm::all_of(
                                   use->getOperands(), [&](Value operand) {
                                     Value base = stripViews(operand);
                                     return base == carried.old || base != init;
                                   });
                      }) &&
         llvm::all_of(init.getUsers(),
                      [&](Operation *user) {
                        return user == carried.loop || isPureView(user, init) ||
                               isPlainAccess(user, false);
                      }) &&
         llvm::all_of(range->views, [&](Operation *view) {
           return stripViews(view->getOperand(0)) != init ||
                  llvm::all_of(view->getUsers(), [&](Operation *user) {
                    return isPureView(user, view->getResult(0)) ||
                           isPlainAccess(user, false);
                  });
         });
}

static bool canUpdateInPlace(Carried &carried) {
  if (carried.oldUses.accesses.empty() || carried.newUses.accesses.empty())
    return true;
  Block *body = carried.loop.getBody();
  Operation *last = carried.oldUses.accesses.back();
  Operation *first = carried.newUses.accesses.front();
  if (last != first)
    return body->findAncestorOpInBlock(*last)->isBeforeInBlock(
        body->findAncestorOpInBlock(*first));
  return first->getBlock() == body &&
         llvm::none_of(
             carried.newUses.accesses,
             [&](Operation *use) { return first->isProperAncestor(use); }) &&
         findElementwiseInput(first, carried.old, carried.alloc);
}

/// Inserts ops that give `second` if `current` is `first`, and else `first`.
static ValueRef insertOther(Rewrite &rewrite, Place place, Value current,
                            ValueRef first, ValueRef second, StringRef name) {
  auto insertAddress = [&](ValueRef buffer) {
    return rewrite.insert(
        place, buffer,
        [](OpBuilder &builder, Location loc, ValueRange values) {
          return memref::ExtractAlignedPointerAsIndexOp::create(builder, loc,
                                                                values[0]);
        },
        "address");
  };
  ValueRef isFirst = rewrite.insert(
      place, {insertAddress(current), insertAddress(first)},
      [](OpBuilder &builder, Location loc, ValueRange values) {
        return arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq,
                                     values[0], values[1]);
      },
      "is_first");
  return rewrite.insert(
      place, {isFirst, second, first},
      [](OpBuilder &builder, Location loc, ValueRange values) {
        return arith::SelectOp::create(builder, loc, values[0], values[1],
                                       values[2]);
      },
      name);
}

static void takeTurns(Rewrite &rewrite, Carried &carried, bool usesInit) {
  auto insertBuffer = [&] {
    return rewrite.insert(
        Place::before(carried.loop), {},
        [type = carried.alloc.getType(),
         alignment = carried.alloc.getAlignmentAttr()](
            OpBuilder &builder, Location loc, ValueRange) {
          return memref::AllocOp::create(builder, loc, type, alignment);
        },
        "spare");
  };
  ValueRef first =
      usesInit ? ValueRef(carried.loop.getTiedLoopInit(carried.old)->get())
               : insertBuffer();
  ValueRef second = insertBuffer();
  rewrite.replaceUses(carried.alloc,
                      insertOther(rewrite, Place::before(carried.alloc),
                                  carried.old, first, second, "next"));
  rewrite.erase(carried.alloc);
  Place after = Place::after(carried.loop);
  insertDealloc(rewrite, after,
                insertOther(rewrite, after,
                            carried.loop.getTiedLoopResult(carried.old), first,
                            second, "idle"));
}

static std::optional<Carried> matchCarried(Survey &survey, scf::ForOp loop,
                                           BlockArgument old) {
  auto alloc =
      loop.getTiedLoopYieldedValue(old)->get().getDefiningOp<memref::AllocOp>();
  if (!alloc || alloc->getParentOp() != loop ||
      !alloc.getType().hasStaticShape() || !isAsAligned(alloc, alloc) ||
      alloc.getType().getMemorySpace() ||
      !isModelledUpTo(alloc, survey.trace.body->getParentOp()))
    return std::nullopt;
  bool areCallsKnown = survey.ranges.find(alloc) != nullptr;
  for (EventId id : survey.trace.getEvents(alloc))
    areCallsKnown &=
        !survey.trace.buffers[survey.trace.events[id].buffer].assumption;
  std::optional<Uses> oldUses = collectUses(survey, loop, old, areCallsKnown);
  std::optional<Uses> newUses = collectUses(survey, loop, alloc, areCallsKnown);
  if (!oldUses || !newUses || oldUses->frees.size() != 1 ||
      oldUses->numYields != 0 || !newUses->frees.empty() ||
      newUses->numYields != 1)
    return std::nullopt;
  return Carried{loop, old, alloc, std::move(*oldUses), std::move(*newUses)};
}

static void check(Survey &survey, Carried carried, Headroom &room) {
  Operation *free = carried.oldUses.frees.front();
  std::optional<bool> usesInit = isInitFreed(carried.loop, free);
  Fix fix;
  if (!usesInit || (*usesInit ? !canTakeOverInit(survey, carried, fix)
                              : countSureIterations(carried.loop) < 2))
    return;
  const LiveRanges &ranges = survey.ranges;
  unsigned made = ranges.getIndex(carried.alloc);
  bool isInPlace = canUpdateInPlace(carried);
  SmallVector<Headroom::Stretch, 2> added{{ranges.getIndex(free), made}};
  if (!isInPlace)
    added = {{ranges.getIndex(carried.loop), made},
             {ranges.getIndex(free), ranges.getEndIndex(carried.loop)}};
  std::optional<uint64_t> bytes = getStaticBytes(carried.alloc.getType());
  if (!bytes || bytes == 0 || !room.fits(added, bytes))
    return;

  std::string name = survey.quote(carried.alloc);
  fix.title = isInPlace ? "keep " + name + " in one buffer for the whole loop"
                        : "let two buffers take turns as " + name;
  fix.changes.push_back(carried.alloc.getMemref());
  if (!isInPlace) {
    takeTurns(fix.rewrite, carried, *usesInit);
  } else if (*usesInit) {
    fix.rewrite.replaceUses(carried.alloc, carried.old);
    fix.rewrite.erase(carried.alloc);
  } else {
    fix.rewrite.move(carried.alloc, Place::before(carried.loop));
  }
  eraseOps(fix.rewrite, free);
  Report *report =
      survey.offer(kAllocInLoop, carried.alloc,
                   name + " replaces the carried buffer " +
                       survey.quote(carried.old) + " on each iteration",
                   std::move(fix));
  if (!report)
    return;
  report->note(free, survey.quote(carried.old) + " is freed here");
  if (survey.isPlanning())
    room.take(added, bytes);
}

void bufferlens::findReplacedCarriedBuffers(Survey &survey) {
  // A flag that was loaded makes any buffer that it frees suspect, so only a
  // fault that is reported counts here.
  if (survey.hasFaults())
    return;
  std::optional<Headroom> room;
  survey.trace.body->walk([&](scf::ForOp loop) {
    for (BlockArgument old : loop.getRegionIterArgs()) {
      std::optional<Carried> carried = matchCarried(survey, loop, old);
      if (!carried || survey.trace.getEvents(carried->alloc).empty() ||
          givesAffineSymbol(carried->alloc))
        continue;
      if (!room)
        room = survey.getHeadroom(survey.originalPeak);
      check(survey, std::move(*carried), *room);
    }
  });
}
