#include "Rules/Waste/Arena.h"

#include "Buffers/LiveRanges.h"
#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"

using namespace bufferlens;

/// What `malloc` gives, and so what a buffer may rely on without saying so.
static constexpr uint64_t kMinAlignment = 16;
/// Keeps the sum of all sizes from overflowing.
static constexpr uint64_t kMaxBytes = uint64_t{1} << 40;

namespace {
struct Slot {
  const LiveRange *range;
  uint64_t bytes;
  uint64_t alignment;
  /// The indices of its first and last use.
  unsigned first;
  unsigned last;
  uint64_t offset = 0;
};
} // namespace

/// Whether the trace is proved for it, and no other thread runs its allocation.
static bool isPrivate(const Trace &trace, const LiveRange &range) {
  for (EventId id : trace.getEvents(range.getAllocation())) {
    const Event &event = trace.events[id];
    if (trace.buffers[event.buffer].assumption)
      return false;
    for (unsigned at = event.loopRun; at != 0; at = trace.loopRuns[at].parent)
      if (trace.loopRuns[at].parallelOp)
        return false;
  }
  return !trace.controlAssumption;
}

static std::optional<Slot>
makeSlot(const Trace &trace, const LiveRanges &ranges, const LiveRange &range) {
  auto alloc = range.origin.getDefiningOp<memref::AllocOp>();
  std::optional<uint64_t> bytes = getStaticBytes(range.origin.getType());
  if (!alloc || !range.free || !range.lastUse || !bytes || *bytes == 0 ||
      *bytes > kMaxBytes || alloc.getAlignment() > kMaxBytes ||
      !hasIdentityLayout(alloc.getType()) || !isPrivate(trace, range))
    return std::nullopt;
  uint64_t element =
      llvm::PowerOf2Ceil(*bytes / alloc.getType().getNumElements());
  return Slot{
      &range, *bytes,
      std::max({kMinAlignment, element, alloc.getAlignment().value_or(0)}),
      ranges.getIndex(range.firstUse), ranges.getEndIndex(range.lastUse)};
}

/// Returns the size of the arena.
static uint64_t assignOffsets(MutableArrayRef<Slot> slots) {
  SmallVector<Slot *> bySize(llvm::make_pointer_range(slots));
  llvm::stable_sort(bySize,
                    [](Slot *a, Slot *b) { return a->bytes > b->bytes; });
  std::vector<Slot> byOffset;
  uint64_t size = 0;
  for (Slot *slot : bySize) {
    for (const Slot &placed : byOffset) {
      if (slot->offset + slot->bytes <= placed.offset)
        break;
      if (placed.first <= slot->last && slot->first <= placed.last)
        slot->offset =
            std::max(slot->offset, llvm::alignTo(placed.offset + placed.bytes,
                                                 slot->alignment));
    }
    byOffset.insert(
        llvm::partition_point(
            byOffset, [&](const Slot &s) { return s.offset <= slot->offset; }),
        *slot);
    size = std::max(size, slot->offset + slot->bytes);
  }
  return size;
}

static void pack(Rewrite &rewrite, Block *block, Attribute space,
                 MutableArrayRef<Slot> slots) {
  auto size = static_cast<int64_t>(assignOffsets(slots));
  uint64_t alignment = llvm::max_element(slots, [](auto &a, auto &b) {
                         return a.alignment < b.alignment;
                       })->alignment;
  const Slot *last = llvm::max_element(
      slots, [](auto &a, auto &b) { return a.last < b.last; });
  Place start = Place::before(
      block->findAncestorOpInBlock(*slots.front().range->getAllocation()));
  ValueRef arena = rewrite.insert(
      start, {},
      [=](OpBuilder &builder, Location loc, ValueRange) {
        auto type = MemRefType::get({size}, builder.getI8Type(),
                                    MemRefLayoutAttrInterface(), space);
        return memref::AllocOp::create(builder, loc, type,
                                       builder.getI64IntegerAttr(alignment));
      },
      "arena");

  DenseMap<uint64_t, std::optional<ValueRef>> offsets;
  for (const Slot &slot : slots)
    if (std::optional<ValueRef> &offset = offsets[slot.offset]; !offset)
      offset = rewrite.insert(
          start, {},
          [at = slot.offset](OpBuilder &builder, Location loc, ValueRange) {
            return arith::ConstantIndexOp::create(builder, loc, at);
          },
          "at" + std::to_string(slot.offset));
  insertDealloc(
      rewrite,
      Place::after(block->findAncestorOpInBlock(*last->range->lastUse)), arena);

  SmallVector<Operation *> frees;
  for (const Slot &slot : slots) {
    rewrite.replace(slot.range->getAllocation(), {arena, *offsets[slot.offset]},
                    [type = slot.range->origin.getType()](
                        OpBuilder &builder, Location loc, ValueRange values) {
                      return memref::ViewOp::create(builder, loc, type,
                                                    values[0], values[1],
                                                    ValueRange());
                    });
    frees.push_back(slot.range->free);
  }
  eraseOps(rewrite, frees);
}

static void packFunction(Rewrite &rewrite, const Trace &trace) {
  LiveRanges ranges(trace);
  llvm::MapVector<std::pair<Block *, Attribute>, SmallVector<Slot>> arenas;
  for (const LiveRange &range : ranges.getAll())
    if (std::optional<Slot> slot = makeSlot(trace, ranges, range))
      arenas[{trace.body->findAncestorBlockInRegion(*range.getBlock()),
              cast<MemRefType>(range.origin.getType()).getMemorySpace()}]
          .push_back(*slot);
  for (auto &[where, slots] : arenas)
    if (slots.size() > 1)
      pack(rewrite, where.first, where.second, slots);
}

Rewrite bufferlens::packIntoArenas(const BufferModel &model) {
  Rewrite rewrite;
  for (const FunctionModel *function : model.getFunctions())
    packFunction(rewrite, function->trace);
  return rewrite;
}
