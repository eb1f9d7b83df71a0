#include "Memory/Chart.h"

#include "Buffers/Accesses.h"
#include "Buffers/LiveBytes.h"
#include "Buffers/Views.h"
#include "Memory/Accuracy.h"
#include "Parse/OpaqueForm.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;
using Fate = BufferLife::Fate;
using Kind = BufferEvent::Kind;

/// An implicit terminator stands where its region ends.
static size_t locateWritten(const SourceMap &map, Operation *op) {
  Span span = map.locate(op).span;
  if (map.lookUp(op) || !op->hasTrait<OpTrait::IsTerminator>() || span.empty())
    return span.begin;
  Operation *parent = op->getParentOp();
  bool isInLastRegion =
      llvm::all_of(parent->getRegions().drop_front(
                       op->getParentRegion()->getRegionNumber() + 1),
                   std::mem_fn(&Region::empty));
  if (!isInLastRegion && op->getPrevNode())
    span = map.locate(op->getPrevNode()).span;
  return span.end - 1;
}

ChartLabels ChartLabels::asWritten(const SourceMap &map) {
  return {[&](Operation *op) { return locateWritten(map, op); },
          [&](Value value) {
            if (std::optional<Span> name = map.getDefinition(value))
              return name->begin;
            Operation *op = value.getDefiningOp();
            return map.locate(op ? op : value.getParentRegion()->getParentOp())
                .span.begin;
          },
          [&](Value value) {
            std::string name = map.getName(value);
            return name.empty() ? "(unnamed)" : name;
          },
          [](Operation *) { return false; }};
}

/// The base buffers that deallocation extracts would only be noise.
static bool isShownView(Value value) {
  Operation *op = value.getDefiningOp();
  return op && !isa<memref::ExtractStridedMetadataOp>(op) &&
         getViewSource(value);
}

static BufferLife::Storage translate(Storage storage) {
  switch (storage) {
  case Storage::Heap:
    return BufferLife::Storage::Heap;
  case Storage::Stack:
    return BufferLife::Storage::Stack;
  case Storage::Argument:
    return BufferLife::Storage::Argument;
  case Storage::Global:
    return BufferLife::Storage::Global;
  case Storage::Unknown:
    return BufferLife::Storage::Unknown;
  }
  llvm_unreachable("every storage is translated");
}

static StringRef describe(MemoryFault::Kind kind) {
  switch (kind) {
  case MemoryFault::UseAfterFree:
    return "use after free";
  case MemoryFault::DoubleFree:
    return "double free";
  case MemoryFault::InvalidFree:
    return "free of memory that is not on the heap";
  case MemoryFault::FreeOfPart:
    return "free of a partial view";
  case MemoryFault::MismatchedFree:
    return "free by another allocator";
  case MemoryFault::WriteToReadOnly:
    return "write to read-only memory";
  case MemoryFault::StackEscape:
    return "stack memory outlives its scope";
  case MemoryFault::Leak:
    return "leak";
  }
  llvm_unreachable("every fault is described");
}

namespace {

class Charter {
public:
  Charter(FunctionModel &model, const ChartLabels &labels,
          Deallocation deallocation);

  FunctionMemory run(Value focus);

private:
  void layOut(Region &region);
  size_t addMoment(Operation *op);
  void measure();
  size_t getEndOfNeed(Operation *user, Value origin) const;
  Fate getFate(const Allocation &allocation) const;
  void setFree(BufferLife &life, const Allocation &allocation) const;
  void setEnd(BufferLife &life, const Allocation &allocation) const;
  void addEvents(BufferLife &life, const Allocation &allocation) const;
  BufferLife describeBuffer(const Allocation &allocation) const;

  FunctionModel &model;
  const ChartLabels &labels;
  std::vector<Allocation> allocations;
  bool freesByHand;
  /// The ops that get a moment, and whether each needs a buffer's memory.
  DenseMap<Operation *, bool> shown;
  DenseMap<Value, SmallVector<const MemoryFault *, 1>> faults;
  DenseSet<Operation *> addedFrees;
  /// Each buffer that a copy writes, with that copy.
  DenseSet<std::pair<Value, Operation *>> copyTargets;

  LiveBytes live;
  DenseMap<Value, unsigned> numAtPeak;

  FunctionMemory memory;
  /// By moment: its op, and how many ops up to it do more than free or return.
  std::vector<Operation *> ops;
  std::vector<size_t> work;
  DenseMap<Operation *, size_t> moments;
  /// The last moment inside each op that has regions.
  DenseMap<Operation *, size_t> ends;
};

} // namespace

Charter::Charter(FunctionModel &model, const ChartLabels &labels,
                 Deallocation deallocation)
    : model(model), labels(labels), allocations(model.getAllocations()),
      freesByHand(deallocation == Deallocation::Manual) {
  const Trace &trace = model.trace;
  for (const Event &event : trace.events) {
    if (event.buffer == Trace::kElsewhere)
      continue;
    bool isFree = event.action == Action::Free;
    shown[event.op] |= !isFree && event.action != Action::Return;
    if (isFree && labels.isAddedFree(event.op))
      addedFrees.insert(event.op);
    freesByHand |= isFree && deallocation == Deallocation::Auto &&
                   !isa<memref::ReallocOp>(event.op);
    if (copiesBuffer(event.op) && event.action != Action::Read)
      copyTargets.insert({trace.buffers[event.buffer].origin, event.op});
  }
  for (const Allocation &allocation : allocations)
    for (Value view : allocation.views)
      if (isShownView(view))
        shown.try_emplace(view.getDefiningOp(), false);
  for (const MemoryFault &fault : model.faults)
    if (fault.kind != MemoryFault::Leak)
      faults[trace.buffers[trace.events[fault.event].buffer].origin].push_back(
          &fault);
}

size_t Charter::addMoment(Operation *op) {
  ops.push_back(op);
  work.push_back((work.empty() ? 0 : work.back()) + shown.lookup(op));
  size_t offset = labels.locateOp(op);
  // A free that a pass adds has no text, and comes after all that is before it.
  if (addedFrees.contains(op))
    offset = std::max(offset, memory.moments.back().offset);
  memory.moments.push_back({offset});
  return ops.size() - 1;
}

void Charter::layOut(Region &region) {
  for (Operation &op : region.getOps()) {
    size_t first = ops.size();
    if (shown.contains(&op) ||
        (&region == model.trace.body && op.hasTrait<OpTrait::ReturnLike>()))
      moments[&op] = addMoment(&op);
    memory.copies += copiesBuffer(&op);
    if (!op.getNumRegions())
      continue;
    for (Region &nested : op.getRegions())
      layOut(nested);
    ends[&op] = ops.size() - 1;
    if (isa<LoopLikeOpInterface>(op) && first < ops.size())
      memory.loops.emplace_back(first, ops.size() - 1);
  }
}

void Charter::measure() {
  live = countLiveBytes(model.trace);
  MemoryAmount left;
  for (auto [index, moment] : llvm::enumerate(memory.moments)) {
    auto found = live.byOp.find(ops[index]);
    moment.live = found == live.byOp.end() ? left : found->second.during;
    if (found != live.byOp.end())
      left = found->second.after;
  }
  memory.peak = moments.lookup(live.peak.op);
  for (Value origin : live.peak.buffers)
    ++numAtPeak[origin];
}

/// A use in a loop needs a buffer from outside it until the loop ends.
size_t Charter::getEndOfNeed(Operation *user, Value origin) const {
  size_t end = moments.lookup(user);
  for (Operation *op = user;
       op && !op->isAncestor(origin.getParentRegion()->getParentOp());
       op = op->getParentOp())
    if (op == user || isa<LoopLikeOpInterface>(op))
      end = std::max(end, ends.lookup(op));
  return end;
}

Fate Charter::getFate(const Allocation &allocation) const {
  if (allocation.storage != Storage::Heap)
    return allocation.frees.empty() || allocation.storage == Storage::Stack ||
                   allocation.storage == Storage::Global
               ? Fate::Kept
               : Fate::Freed;
  if (allocation.leaks)
    return freesByHand ? Fate::Leaked : Fate::NotFreed;
  if (allocation.isReturned)
    return Fate::Returned;
  if (!allocation.frees.empty())
    return Fate::Freed;
  return allocation.escapes ? Fate::Escapes : Fate::NotFreed;
}

void Charter::setFree(BufferLife &life, const Allocation &allocation) const {
  SmallPtrSet<Operation *, 2> repeated;
  for (const MemoryFault *fault : faults.lookup(allocation.origin))
    if (fault->kind == MemoryFault::DoubleFree && fault->isCertain)
      repeated.insert(model.trace.events[fault->event].op);
  size_t last = 0;
  for (Operation *free : allocation.frees)
    if (free == allocation.frees.front() || !repeated.contains(free))
      last = std::max(last, moments.lookup(free));
  life.freedAt = last;
  life.isFreedByPass = addedFrees.contains(ops[last]);
  if (last >= life.begin) {
    life.end = last;
    return;
  }
  // The next iteration frees it, so it is held until this one ends.
  Operation *maker = allocation.origin.getDefiningOp();
  if (auto loop = maker->getParentOfType<LoopLikeOpInterface>())
    life.end = ends.lookup_or(loop, life.end);
}

void Charter::setEnd(BufferLife &life, const Allocation &allocation) const {
  life.end = ops.size() - 1;
  if (allocation.storage == Storage::Stack)
    life.end = ends.lookup_or(getStackScope(allocation.origin), life.end);
  if (life.fate == Fate::Freed)
    setFree(life, allocation);

  size_t needed = life.begin;
  for (Operation *user : allocation.uses) {
    life.lastUse = std::max(life.lastUse.value_or(0), moments.lookup(user));
    needed = std::max(needed, getEndOfNeed(user, allocation.origin));
  }
  if (allocation.storage != Storage::Heap || needed >= life.end)
    return;
  if (life.fate == Fate::Leaked ||
      (work[life.end] > work[needed] && !allocation.escapes &&
       !allocation.isReturned && !allocation.isCarried))
    life.idleFrom = needed + 1;
}

void Charter::addEvents(BufferLife &life, const Allocation &allocation) const {
  auto add = [&](Kind kind, Operation *op, StringRef text = "") {
    life.events.push_back({kind, moments.lookup(op),
                           (text.empty() ? getWrittenName(op) : text).str()});
  };
  auto isTarget = [&](Operation *op) {
    return copyTargets.contains({allocation.origin, op});
  };
  if (Operation *maker = allocation.origin.getDefiningOp(); isTarget(maker))
    add(Kind::CopyTo, maker);
  for (Value view : allocation.views)
    if (isShownView(view))
      add(Kind::View, view.getDefiningOp());
  for (Operation *user : allocation.uses)
    add(isTarget(user)       ? Kind::CopyTo
        : copiesBuffer(user) ? Kind::CopyFrom
                             : Kind::Use,
        user);
  for (Operation *free : allocation.frees)
    add(Kind::Free, free,
        addedFrees.contains(free) ? "a free that a pass would add" : "");
  for (const MemoryFault *fault : faults.lookup(allocation.origin))
    add(Kind::Fault, model.trace.events[fault->event].op,
        ((fault->isCertain ? "" : "on some path, ") + describe(fault->kind))
            .str());
  llvm::stable_sort(life.events,
                    [](const BufferEvent &a, const BufferEvent &b) {
                      return a.moment < b.moment;
                    });
}

BufferLife Charter::describeBuffer(const Allocation &allocation) const {
  Value origin = allocation.origin;
  auto global = origin.getDefiningOp<memref::GetGlobalOp>();
  BufferLife life{global ? llvm::formatv("{0}", global.getNameAttr())
                         : labels.getName(origin),
                  llvm::formatv("{0}", origin.getType()),
                  formatSize(origin.getType()),
                  getStaticBytes(origin.getType()),
                  translate(allocation.storage),
                  getFate(allocation),
                  labels.locateValue(origin)};
  if (life.isAllocatedHere())
    life.begin = moments.lookup(origin.getDefiningOp());
  life.isCarried = allocation.isCarried;
  life.pilesUp = live.pilingUp.contains(origin);
  life.numAtPeak = numAtPeak.lookup(origin);
  setEnd(life, allocation);
  addEvents(life, allocation);
  return life;
}

FunctionMemory Charter::run(Value focus) {
  addMoment(model.trace.body->getParentOp());
  layOut(*model.trace.body);
  if (!focus)
    measure();
  for (const Allocation &allocation : allocations)
    if (!focus || allocation.origin == focus ||
        llvm::is_contained(allocation.views, focus))
      memory.buffers.push_back(describeBuffer(allocation));
  llvm::stable_sort(memory.buffers,
                    [](const BufferLife &a, const BufferLife &b) {
                      return std::pair(!a.isAllocatedHere(), a.begin) <
                             std::pair(!b.isAllocatedHere(), b.begin);
                    });
  memory.allocations =
      llvm::count_if(memory.buffers, std::mem_fn(&BufferLife::isAllocatedHere));
  if (!focus)
    assessAccuracy(memory, model.trace, live.peak);
  return std::move(memory);
}

FunctionMemory bufferlens::chartMemory(FunctionModel &model,
                                       const ChartLabels &labels,
                                       Deallocation deallocation, Value focus) {
  return Charter(model, labels, deallocation).run(focus);
}
