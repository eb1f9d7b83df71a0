// The part of the tracer that records what each op does to buffers.
#include "Buffers/Accesses.h"
#include "Buffers/Tracer.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace bufferlens;

const Elements *Tracer::keep(Elements elements) {
  return &trace.elements.emplace_back(std::move(elements));
}

/// All threads of a workgroup see the same buffer, whichever branch they take.
static void noteMemorySpace(Buffer &buffer, Operation *op) {
  // NVVM and AMDGPU both give workgroup memory this number.
  constexpr int64_t kWorkgroupNumber = 3;
  Attribute space =
      cast<BaseMemRefType>(buffer.origin.getType()).getMemorySpace();
  if (!space)
    return;
  if (auto number = dyn_cast<IntegerAttr>(space)) {
    buffer.isPinned = number.getValue() == kWorkgroupNumber;
    return;
  }
  std::string name = StringRef(debugString(space)).lower();
  buffer.isPinned = StringRef(name).contains("workgroup") ||
                    StringRef(name).contains("shared");
  if (space.getDialect().getNamespace() != "gpu")
    buffer.assumption = {Assumption::MemorySpace, op};
}

Tracer::Fact Tracer::newBuffer(Storage storage, Value origin) {
  const Elements *all =
      keep(origin ? Elements::allOf(origin.getType()) : Elements());
  Buffer &buffer =
      trace.buffers.emplace_back(Buffer{storage, origin, time, path, all});
  if (origin)
    noteMemorySpace(buffer, origin.getDefiningOp()
                                ? origin.getDefiningOp()
                                : origin.getParentBlock()->getParentOp());
  if (current->around.unmodelled)
    buffer.assumption = {Assumption::Region, current->around.unmodelled};
  auto id = static_cast<BufferId>(trace.buffers.size() - 1);
  return {.targets = {{id, all, Cond::always()}}};
}

Buffer &Tracer::allocate(Storage storage, Value result) {
  Operation *op = result.getDefiningOp();
  Fact fact = newBuffer(storage, result);
  record(Action::Allocate, op, result, fact.targets);
  Buffer &buffer = trace.buffers[fact.targets.front().buffer];
  define(result, std::move(fact));
  return buffer;
}

Tracer::Fact Tracer::makeUnknown(Value value, Trust trust) {
  if (!isBuffer(value))
    return makeScalar(value, newTerm(trust));
  Fact fact = newBuffer(Storage::Unknown, value);
  // It may itself be a view.
  trace.elements.back().extent = Extent::Unsure;
  trace.buffers.back().isOpaque = true;
  return fact;
}

void Tracer::assume(const Targets &targets, Assumption assumption) {
  for (const Target &target : targets)
    if (Assumption &first = trace.buffers[target.buffer].assumption; !first)
      first = assumption;
}

void Tracer::mark(const Targets &targets, bool Buffer::*flag) {
  for (const Target &target : targets)
    trace.buffers[target.buffer].*flag = true;
}

void Tracer::addTargets(Targets &into, const Targets &from, Cond when) {
  for (Target target : from) {
    target.when = target.when & when;
    if (target.when.isNever())
      continue;
    auto *same = llvm::find_if(into, [&](const Target &other) {
      return other.buffer == target.buffer && *other.shown == *target.shown;
    });
    if (same != into.end())
      same->when |= target.when;
    else
      into.push_back(target);
  }
  if (into.size() <= Trace::kMaxTargets)
    return;
  trace.limit = std::max(trace.limit, Limit::Aliases);
  mark(into, &Buffer::isOpaque);
  mark(into, &Buffer::isLost);
  into = makeUnknown(trace.buffers[into[0].buffer].origin, Trust::Flag).targets;
}

void Tracer::record(Action action, Operation *op, Value value,
                    const Targets &targets, bool isDefinite) {
  for (const Target &target : targets) {
    Cond when = path & target.when;
    if (when.isNever())
      continue;
    trace.events.push_back({action, isDefinite, target.buffer, target.shown,
                            time, loopRun, op, value, path, when});
    Buffer &buffer = trace.buffers[target.buffer];
    if (action == Action::Write)
      written.insert(target.buffer);
    if (action == Action::Return)
      buffer.returned |= when;
    else if (action == Action::Escape)
      buffer.escaped |= when;
    if (action != Action::Free)
      continue;
    buffer.freed |= when;
    oldestFreed = std::min(oldestFreed, buffer.birth);
    if (unsigned enclosure = current->around.enclosure;
        enclosure != FlowGraph::kNone &&
        buffer.birth < enclosureRuns[enclosure].begin)
      buffer.isOpaque = buffer.isLost = true;
  }
}

void Tracer::applyUses(Operation *op, const Targets &targets, Value value,
                       unsigned uses) {
  if (uses & Summary::Anything) {
    mark(targets, &Buffer::isOpaque);
    uses = Summary::MayRead | Summary::MayWrite;
  }
  if (uses & (Summary::Reads | Summary::MayRead))
    record(Action::Read, op, value, targets, uses & Summary::Reads);
  if (uses & (Summary::Writes | Summary::MayWrite))
    record(Action::Write, op, value, targets, uses & Summary::Writes);
  if (uses & Summary::Keeps)
    record(Action::Escape, op, value, targets);
  if (uses & Summary::Frees)
    record(Action::Free, op, value, targets);
  if (uses & Summary::Pins)
    mark(targets, &Buffer::isPinned);
  if (uses & Summary::SeesLayout)
    mark(targets, &Buffer::isLayoutSeen);
  if (uses & Summary::NeedsAlignment)
    mark(targets, &Buffer::needsAlignment);
}

void Tracer::touchElsewhere(Operation *op, unsigned uses) {
  if (uses)
    applyUses(op,
              {{Trace::kElsewhere, trace.buffers[Trace::kElsewhere].elements,
                Cond::always()}},
              nullptr, uses);
}

void Tracer::runOp(Operation *op) {
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op))
    return runDealloc(dealloc);
  if (auto assertion = dyn_cast<cf::AssertOp>(op))
    return runAssertion(op, assertion.getArg());
  defineScalars(op);
  if (runAlias(op))
    return;
  if (auto call = dyn_cast<CallOpInterface>(op))
    return runCall(call);
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
    return runEffects(effects);
  runUndeclared(op);
}

/// A path ends only where the assertion surely fails. Ending the others would
/// make all that follows conditional, so they are recorded for the alarms.
void Tracer::runAssertion(Operation *op, Value predicate) {
  Cond holds = getTruth(predicate);
  if (!path.meets(holds))
    path = {};
  recordAbort(op, !holds);
}

void Tracer::recordAbort(Operation *op, Cond when) {
  trace.aborts |= path & when;
  record(
      Action::Abort, op, nullptr,
      {{Trace::kElsewhere, trace.buffers[Trace::kElsewhere].elements, when}});
}

/// Handles the ops that only give a buffer another name, or take its address.
bool Tracer::runAlias(Operation *op) {
  if (op->getNumResults() == 0)
    return false;
  Value first = op->getResult(0);
  if (auto address = dyn_cast<memref::ExtractAlignedPointerAsIndexOp>(op)) {
    bool isOnlyCompared =
        llvm::all_of(op->getUsers(), llvm::IsaPred<arith::CmpIOp>);
    applyUses(op, getTargets(address.getSource()), address.getSource(),
              Summary::Pins | (isOnlyCompared ? 0 : Summary::Keeps));
    return true;
  }
  if (!isBuffer(first))
    return false;

  if (auto global = dyn_cast<memref::GetGlobalOp>(op)) {
    auto [entry, isNew] =
        globals.try_emplace(global.getNameAttr(), trace.buffers.size());
    if (isNew) {
      newBuffer(Storage::Global, first);
      trace.buffers.back().birth = 0;
      trace.buffers.back().born = Cond::always();
    }
    define(first, {{{entry->second, trace.buffers[entry->second].elements,
                     Cond::always()}}});
    return true;
  }
  if (auto select = dyn_cast<SelectLikeOpInterface>(op)) {
    Cond truth = getTruth(select.getCondition());
    Fact fact;
    addTargets(fact.targets, getTargets(select.getTrueValue()), truth);
    addTargets(fact.targets, getTargets(select.getFalseValue()), !truth);
    define(first, std::move(fact));
    return true;
  }
  if (!getViewSource(first))
    return false;
  for (Value result : llvm::make_filter_range(op->getResults(), isBuffer)) {
    Value source = getViewSource(result);
    Fact fact =
        source ? Fact{getTargets(source)} : makeUnknown(result, Trust::Flag);
    if (source && dependsOnLayout(result))
      mark(fact.targets, &Buffer::isLayoutSeen);
    // It promises that no two of them alias.
    if (isa<memref::DistinctObjectsOp>(op))
      mark(fact.targets, &Buffer::isPinned);
    if (mayContradictItsType(op))
      assume(fact.targets, {Assumption::Strides, op});
    for (Target &target : fact.targets)
      if (Elements shown = target.shown->getView(result);
          source && shown != *target.shown)
        target.shown = keep(std::move(shown));
    define(result, std::move(fact));
  }
  // Such as the shape of a reshape.
  if (!isa<memref::DistinctObjectsOp>(op))
    for (Value operand : op->getOperands().drop_front())
      if (isBuffer(operand))
        record(Action::Read, op, operand);
  return true;
}

/// These declare a write only so that they are not removed.
static bool onlyPrints(Operation *op) {
  return llvm::is_contained<StringRef>({"vector.print", "gpu.printf"},
                                       op->getName().getStringRef());
}

/// What an op does, or may do, beyond its declared effects.
void Tracer::noteWhatIsUndeclared(Operation *op) {
  // Once bufferized, a tensor may live in any shared buffer.
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
    touchElsewhere(op, Summary::MayRead | Summary::MayWrite);
  for (OpOperand &operand : op->getOpOperands()) {
    if (isBuffer(operand.get()) && reliesOnAlignment(operand))
      mark(getTargets(operand.get()), &Buffer::needsAlignment);
    if (isBuffer(operand.get()) && mayCrossRows(operand))
      mark(getTargets(operand.get()), &Buffer::isLayoutSeen);
  }
  if (isModelled(op))
    return;

  Assumption assumption{Assumption::Op, op};
  bool isAsync = isAsynchronous(op);
  // The results of a region branch are not defined yet.
  ValueRange results = op == current->branch ? ValueRange() : op->getResults();
  for (Value value :
       llvm::concat<Value>(ValueRange(op->getOperands()), results)) {
    if (!isBuffer(value) || !facts.contains(value))
      continue;
    assume(getTargets(value), assumption);
    if (isAsync)
      mark(getTargets(value), &Buffer::isPinned);
  }
  // It may be what waits for another thread or device.
  bool onlyComputes = op->getNumResults() != 0 && isMemoryEffectFree(op) &&
                      llvm::all_of(op->getOperandTypes(), isPlainData);
  if (!onlyComputes)
    trace.doubts.push_back({time, assumption});
}

void Tracer::runEffects(MemoryEffectOpInterface op) {
  SmallVector<MemoryEffects::EffectInstance, 4> effects;
  op.getEffects(effects);
  llvm::SmallDenseMap<Value, unsigned> uses;
  llvm::SmallDenseMap<Value, Storage> allocated;
  unsigned unnamed = 0;
  for (const MemoryEffects::EffectInstance &effect : effects) {
    Value value = effect.getValue();
    MemoryEffects::Effect *kind = effect.getEffect();
    bool isRead = isa<MemoryEffects::Read>(kind);
    if (isa<MemoryEffects::Allocate>(kind)) {
      if (value && isa<SideEffects::AutomaticAllocationScopeResource>(
                       effect.getResource()))
        allocated[value] = Storage::Stack;
      else if (value)
        allocated[value] = Storage::Heap;
    } else if (!value || !isBuffer(value)) {
      // It may get there through a pointer.
      if (!onlyPrints(op))
        unnamed |= isRead ? Summary::MayRead : Summary::MayWrite;
    } else if (isa<MemoryEffects::Free>(kind)) {
      uses[value] |= Summary::Frees;
    } else {
      uses[value] |= isRead ? Summary::Reads : Summary::Writes;
    }
  }
  touchElsewhere(op, unnamed);
  if (readsUndeclaredInit(op))
    uses[op->getOperands().back()] |= Summary::Reads;

  // The result of an unrealized cast may be the buffer's address.
  bool mayAlias = op->hasTrait<OpTrait::IsTerminator>() ||
                  isa<UnrealizedConversionCastOp>(op) ||
                  llvm::any_of(op->getResults(), [&](Value result) {
                    return !isPlainData(result.getType()) &&
                           !isToken(result.getType()) &&
                           !allocated.contains(result);
                  });
  // Tensor ops may come to work in the destination ahead of time.
  bool sharesWithTensor = isa<bufferization::MaterializeInDestinationOp>(op);
  SmallPtrSet<Value, 4> seen;
  for (Value operand : op->getOperands()) {
    if (!isBuffer(operand) || !seen.insert(operand).second)
      continue;
    unsigned use = uses.lookup(operand);
    if (isa<memref::PrefetchOp>(op) ||
        (!use && isa<DestinationStyleOpInterface>(*op)))
      use = Summary::MayRead;
    else if (!use && !effects.empty())
      use = unnamed | Summary::Keeps;
    // As in a realloc, the contents live on in the result.
    if ((use & Summary::Frees) && !allocated.empty())
      use |= Summary::Reads;
    bool loadsBuffer = (use & Summary::Reads) && op->getNumResults() == 1 &&
                       op->getResult(0).getType() ==
                           cast<ShapedType>(operand.getType()).getElementType();
    if (mayAlias && !loadsBuffer)
      use |= Summary::Keeps;
    applyUses(op, getTargets(operand), operand,
              use | (sharesWithTensor ? Summary::Pins : 0));
  }

  for (Value result : llvm::make_filter_range(op->getResults(), isBuffer)) {
    if (auto storage = allocated.find(result); storage != allocated.end()) {
      StringRef dialect = isa<bufferization::CloneOp>(op)
                              ? memref::MemRefDialect::getDialectNamespace()
                              : op->getName().getDialectNamespace();
      allocate(storage->second, result).allocator =
          StringAttr::get(op->getContext(), dialect);
      continue;
    }
    define(result, makeUnknown(result, Trust::Flag));
    // Freeing one of these twice is wrong, wherever it came from.
    if (isa<memref::LoadOp, bufferization::ToBufferOp>(op))
      trace.buffers.back().isOpaque = false;
    // Tensor ops may come to write it, once they are bufferized.
    trace.buffers.back().isPinned |= isa<bufferization::ToBufferOp>(op);
  }
}

/// An op that does not declare its effects.
void Tracer::runUndeclared(Operation *op) {
  unsigned access = Summary::MayRead | Summary::MayWrite;
  if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
      !op->hasTrait<OpTrait::IsTerminator>() && !onlyPrints(op))
    touchElsewhere(op, access);
  for (Value operand : llvm::make_filter_range(op->getOperands(), isBuffer))
    applyUses(op, getTargets(operand), operand,
              op->isRegistered() ? access | Summary::Keeps : Summary::Anything);
  for (Value result : llvm::make_filter_range(op->getResults(), isBuffer))
    define(result, makeUnknown(result, Trust::Flag));
}

void Tracer::runDealloc(bufferization::DeallocOp op) {
  // It compares addresses, unless there is just one.
  bool compares = op.getMemrefs().size() + op.getRetained().size() > 1;
  SmallVector<Targets> retained;
  for (Value value : op.getRetained()) {
    retained.push_back(getTargets(value));
    mark(retained.back(), &Buffer::isPinned);
  }
  SmallVector<Cond> owned(retained.size());
  llvm::SmallDenseMap<BufferId, Cond> listed;
  for (auto [value, flag] : llvm::zip(op.getMemrefs(), op.getConditions())) {
    Targets targets = getTargets(value);
    if (compares)
      mark(targets, &Buffer::isPinned);
    Cond frees = getTruth(flag);
    for (auto [kept, isOwned] : llvm::zip(retained, owned)) {
      Cond same = isSameBuffer(targets, kept);
      isOwned |= getTruth(flag) & same;
      frees = frees - same;
    }
    time += retained.size();
    for (Target &target : targets) {
      Cond &before = listed[target.buffer];
      target.when = (target.when & frees) - before;
      before |= target.when;
    }
    record(Action::Free, op, value, targets);
  }
  for (auto [result, truth] : llvm::zip(op->getResults(), owned))
    define(result, {.truth = truth});
}
