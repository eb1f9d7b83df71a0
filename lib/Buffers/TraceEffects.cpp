// The part of the tracer that records what each op does to buffers.
#include "Buffers/Tracer.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"

using namespace bufferlens;

Tracer::Fact Tracer::newBuffer(Storage storage, Value origin) {
  trace.buffers.push_back({storage, origin, time, path});
  auto id = static_cast<BufferId>(trace.buffers.size() - 1);
  return {.targets = {{id, Extent::Whole, Cond::always()}}};
}

void Tracer::allocate(Storage storage, Value result) {
  Fact fact = newBuffer(storage, result);
  record(Action::Allocate, result.getDefiningOp(), result, fact.targets);
  define(result, std::move(fact));
}

Tracer::Fact Tracer::makeUnknown(Value value, Trust trust) {
  if (!isBuffer(value))
    return makeScalar(value, newTerm(trust));
  Fact fact = newBuffer(Storage::Unknown, value);
  fact.targets[0].extent = Extent::Unsure;
  trace.buffers.back().isOpaque = true;
  return fact;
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
      return other.buffer == target.buffer && other.extent == target.extent;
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
  into = makeUnknown(trace.buffers[into[0].buffer].origin, Trust::Flag).targets;
}

void Tracer::record(Action action, Operation *op, Value value,
                    const Targets &targets, bool isDefinite) {
  for (const Target &target : targets) {
    Cond when = path & target.when;
    if (when.isNever())
      continue;
    trace.events.push_back({action, isDefinite, target.extent, target.buffer,
                            time, loopRun, op, value, path, when});
    Buffer &buffer = trace.buffers[target.buffer];
    if (action == Action::Return)
      buffer.returned |= when;
    else if (action == Action::Escape)
      buffer.escaped |= when;
    if (action != Action::Free)
      continue;
    buffer.freed |= when;
    oldestFreed = std::min(oldestFreed, buffer.birth);
    if (current->enclosure != FlowGraph::kNone &&
        buffer.birth < enclosureBegins[current->enclosure])
      buffer.isOpaque = true;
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
}

void Tracer::touchElsewhere(Operation *op, unsigned uses) {
  if (uses)
    applyUses(op, {{Trace::kElsewhere, Extent::Unsure, Cond::always()}},
              nullptr, uses);
}

void Tracer::runOp(Operation *op) {
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op))
    return runDealloc(dealloc);
  defineScalars(op);
  if (runAlias(op))
    return;
  if (auto call = dyn_cast<CallOpInterface>(op))
    return runCall(call);
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
    return runEffects(effects);
  runUndeclared(op);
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
    define(first, {{{entry->second, Extent::Whole, Cond::always()}}});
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
    if (source)
      for (Target &target : fact.targets)
        target.extent = getViewExtent(result, target.extent);
    define(result, std::move(fact));
  }
  // Such as the shape of a reshape.
  if (!isa<memref::DistinctObjectsOp>(op))
    for (Value operand : op->getOperands())
      if (isBuffer(operand) && operand != getViewSource(first))
        record(Action::Read, op, operand);
  return true;
}

/// Whether a value of this type cannot lead back to a buffer.
static bool isPlainData(Type type) {
  return type.isIntOrIndexOrFloat() || isa<VectorType, ComplexType>(type);
}

/// These declare a write only so that they are not removed.
static bool onlyPrintsOrTraps(Operation *op) {
  return llvm::is_contained<StringRef>(
      {"vector.print", "cf.assert", "gpu.printf"},
      op->getName().getStringRef());
}

static bool isAsyncToken(Type type) {
  return type.getAbstractType().getName() == "gpu.async_token";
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
      if (!onlyPrintsOrTraps(op))
        unnamed |= isRead ? Summary::MayRead : Summary::MayWrite;
    } else if (isa<MemoryEffects::Free>(kind)) {
      uses[value] |= Summary::Frees;
    } else {
      uses[value] |= isRead ? Summary::Reads : Summary::Writes;
    }
  }
  touchElsewhere(op, unnamed);

  bool isAsync = op->getName().stripDialect() == "dma_start";
  bool mayAlias = op->hasTrait<OpTrait::IsTerminator>();
  for (Value result : op->getResults()) {
    if (isAsyncToken(result.getType()))
      isAsync = true;
    else
      mayAlias |= !isPlainData(result.getType()) && !allocated.contains(result);
  }
  SmallPtrSet<Value, 4> seen;
  for (Value operand : op->getOperands()) {
    if (!isBuffer(operand) || !seen.insert(operand).second)
      continue;
    unsigned use = uses.lookup(operand);
    if (isa<memref::PrefetchOp>(op))
      use = Summary::MayRead;
    else if (!use && isa<DestinationStyleOpInterface>(*op))
      use = Summary::MayRead;
    else if (!use && !effects.empty())
      use = unnamed | Summary::Keeps;
    // As in a realloc, the contents live on in the result.
    if ((use & Summary::Frees) && !allocated.empty())
      use |= Summary::Reads;
    bool loadsBuffer = op->getNumResults() == 1 &&
                       op->getResult(0).getType() ==
                           cast<ShapedType>(operand.getType()).getElementType();
    if (mayAlias && !loadsBuffer)
      use |= Summary::Keeps;
    applyUses(op, getTargets(operand), operand,
              use | (isAsync ? Summary::Pins : 0));
  }

  for (Value result : llvm::make_filter_range(op->getResults(), isBuffer)) {
    if (auto storage = allocated.find(result); storage != allocated.end()) {
      allocate(storage->second, result);
      trace.buffers.back().isPinned = isAsync;
      continue;
    }
    define(result, makeUnknown(result, Trust::Flag));
    // Freeing one of these twice is wrong, wherever it came from.
    if (isa<memref::LoadOp, bufferization::ToBufferOp>(op))
      trace.buffers.back().isOpaque = false;
    // Tensor ops may come to write it, once they are bufferized.
    trace.buffers.back().isPinned = isa<bufferization::ToBufferOp>(op);
  }
}

/// An op that does not declare its effects.
void Tracer::runUndeclared(Operation *op) {
  unsigned access = Summary::MayRead | Summary::MayWrite;
  if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
      !op->hasTrait<OpTrait::IsTerminator>() && !onlyPrintsOrTraps(op))
    touchElsewhere(op, access);
  for (Value operand : llvm::make_filter_range(op->getOperands(), isBuffer))
    applyUses(op, getTargets(operand), operand,
              op->isRegistered() ? access | Summary::Keeps : Summary::Anything);
  for (Value result : llvm::make_filter_range(op->getResults(), isBuffer))
    define(result, makeUnknown(result, Trust::Flag));
}

void Tracer::runCall(CallOpInterface call) {
  const Summary &summary = getSummary(call);
  if (summary.neverReturns) {
    path = {};
    return;
  }
  OperandRange arguments = call.getArgOperands();
  // The callee of an asynchronous call goes on after it.
  bool isKnown = !summary.isUnknown &&
                 summary.arguments.size() == arguments.size() &&
                 summary.results.size() == call->getNumResults() &&
                 call->getName().getDialectNamespace() != "async";
  touchElsewhere(call, isKnown ? summary.elsewhere
                               : Summary::MayRead | Summary::MayWrite);
  // A tensor or a pointer that it returns may lead to an argument.
  bool mayWrap = llvm::any_of(call->getResults(), [](Value result) {
    return !isBuffer(result) && !isPlainData(result.getType());
  });
  // A callee's frees come after its uses, of whichever argument.
  for (unsigned mask : {~unsigned{Summary::Frees}, unsigned{Summary::Frees}})
    for (auto [index, argument] : llvm::enumerate(arguments)) {
      if (!isBuffer(argument))
        continue;
      unsigned uses = isKnown ? summary.arguments[index] : Summary::Anything;
      applyUses(call, getTargets(argument), argument,
                (uses | (mayWrap ? Summary::Keeps : 0)) & mask);
    }

  for (auto [index, result] : llvm::enumerate(call->getResults())) {
    if (!isBuffer(result))
      continue;
    Summary::Result origin =
        isKnown ? summary.results[index] : Summary::Result();
    if (origin.kind == Summary::Result::New) {
      allocate(Storage::Heap, result);
    } else if (origin.kind == Summary::Result::Global) {
      define(result, newBuffer(Storage::Global, result));
    } else if (origin.kind == Summary::Result::Argument &&
               isBuffer(arguments[origin.argument])) {
      Fact fact{getTargets(arguments[origin.argument])};
      for (Target &target : fact.targets)
        target.extent =
            origin.extent == Extent::Whole ? target.extent : origin.extent;
      define(result, std::move(fact));
    } else {
      define(result, makeUnknown(result, Trust::Flag));
    }
  }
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
