#include "Buffers/LiveRanges.h"

#include "Buffers/Merge.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/MapVector.h"

using namespace bufferlens;

bool bufferlens::isPureView(Operation *op, Value source) {
  return op->getNumResults() != 0 &&
         getViewSource(op->getResult(0)) == source && isMemoryEffectFree(op) &&
         llvm::all_of(llvm::drop_begin(op->getResults()),
                      [](Value other) { return other.use_empty(); });
}

unsigned LiveRanges::number(Operation *op, unsigned next) {
  unsigned first = next++;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      next = number(&inner, next);
  indices[op] = {first, next - 1};
  return next;
}

void LiveRanges::collectUsers(const Trace &trace, LiveRange &range) const {
  llvm::SmallSetVector<Value, 4> names;
  names.insert(range.origin);
  for (BufferId id : range.buffers) {
    names.insert_range(trace.buffers[id].aliases);
    for (EventId free : trace.buffers[id].timeline.frees)
      range.frees.push_back(trace.events[free].op);
  }
  // The list grows by the views in code that no path reaches.
  for (size_t next = 0; next < names.size(); ++next) {
    Value name = names[next];
    range.isMerged |= next != 0 && !names.contains(getViewSource(name));
    for (Operation *user : name.getUsers()) {
      range.isCloned |= isa<bufferization::CloneOp>(user);
      if (isPureView(user, name)) {
        range.views.push_back(user);
        names.insert(user->getResult(0));
      } else if (!isPlainFree(user)) {
        range.uses.push_back(user);
      } else if (trace.getEvents(user).empty()) {
        range.frees.push_back(user);
      }
    }
  }
  for (SmallVectorImpl<Operation *> *ops :
       std::array<SmallVectorImpl<Operation *> *, 3>{&range.uses, &range.views,
                                                     &range.frees}) {
    llvm::sort(*ops,
               [&](auto *a, auto *b) { return getIndex(a) < getIndex(b); });
    ops->erase(llvm::unique(*ops), ops->end());
  }
}

void LiveRanges::findEnds(const Trace &trace, LiveRange &range) const {
  Block *block = range.getBlock();
  bool isPassedOut = false;
  for (Operation *use : range.uses) {
    Operation *holder = block->findAncestorOpInBlock(*use);
    bool follows = holder && getIndex(holder) > getIndex(range.getAllocation());
    isPassedOut |= !follows || holder->hasTrait<OpTrait::IsTerminator>();
    if (follows && !range.firstUse)
      range.firstUse = holder;
    range.lastUse = holder;
  }
  if (isPassedOut)
    range.lastUse = nullptr;

  auto free = range.frees.size() == 1
                  ? dyn_cast<memref::DeallocOp>(range.frees.front())
                  : nullptr;
  if (isPassedOut || !free || stripViews(free.getMemref()) != range.origin)
    return;
  auto branch = dyn_cast<scf::IfOp>(free->getParentOp());
  if (free->getBlock() == block ||
      (branch && branch->getBlock() == block &&
       llvm::all_of(range.buffers, [&](BufferId id) {
         return trace.buffers[id].freed == trace.buffers[id].born;
       })))
    range.free = free;
}

LiveRanges::LiveRanges(const Trace &trace) {
  number(trace.body->getParentOp(), 0);
  DenseSet<Value> unfit;
  llvm::MapVector<Value, SmallVector<BufferId, 1>> made;
  for (const Event &event : trace.events) {
    if (event.action == Action::Free)
      frees.push_back(getIndex(event.op));
    const Buffer &buffer = trace.buffers[event.buffer];
    if (event.action != Action::Allocate || buffer.storage != Storage::Heap)
      continue;
    if (!isa<bufferization::CloneOp>(event.op))
      allocations.push_back(getIndex(event.op));
    made[buffer.origin].push_back(event.buffer);
    if (!buffer.isFixable() || !trace.isComplete())
      unfit.insert(buffer.origin);
  }
  for (std::vector<unsigned> *list : {&allocations, &frees}) {
    for (Operation *call : trace.allocatingCalls)
      list->push_back(getIndex(call));
    llvm::sort(*list);
    list->erase(llvm::unique(*list), list->end());
  }

  for (auto &[origin, buffers] : made)
    if (!unfit.contains(origin))
      ranges.push_back({origin, buffers});
  llvm::stable_sort(ranges, [&](const LiveRange &a, const LiveRange &b) {
    return getIndex(a.getAllocation()) < getIndex(b.getAllocation());
  });
  for (auto [index, range] : llvm::enumerate(ranges)) {
    byOrigin[range.origin] = index;
    collectUsers(trace, range);
    findEnds(trace, range);
  }
}

const LiveRange *LiveRanges::find(Value origin) const {
  auto found = byOrigin.find(origin);
  return found == byOrigin.end() ? nullptr : &ranges[found->second];
}

Operation *LiveRanges::findUseBefore(const LiveRange &range,
                                     Operation *op) const {
  const auto *next = llvm::partition_point(
      range.uses, [&](Operation *use) { return getIndex(use) < getIndex(op); });
  return next == range.uses.begin()
             ? nullptr
             : op->getBlock()->findAncestorOpInBlock(*next[-1]);
}

static size_t countBetween(ArrayRef<unsigned> sorted, unsigned after,
                           unsigned before) {
  return after >= before ? 0
                         : llvm::lower_bound(sorted, before) -
                               llvm::upper_bound(sorted, after);
}

size_t LiveRanges::countAllocations(unsigned after, unsigned before) const {
  return countBetween(allocations, after, before);
}

size_t LiveRanges::countFrees(unsigned after, unsigned before) const {
  return countBetween(frees, after, before);
}
