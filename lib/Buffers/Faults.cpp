#include "Buffers/Faults.h"

#include "Buffers/Guards.h"
#include "Buffers/Indexing.h"
#include "Dialects/OpKnowledge.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/ADT/MapVector.h"

using namespace bufferlens;

StringRef bufferlens::getDeallocator(const Event &free, GetSummary getSummary) {
  auto call = dyn_cast<CallOpInterface>(free.op);
  if (!call)
    return isa<bufferization::DeallocOp>(free.op)
               ? memref::MemRefDialect::getDialectNamespace()
               : free.op->getName().getDialectNamespace();
  for (auto [value, argument] :
       llvm::zip(call.getArgOperands(), getSummary(call).arguments))
    if (value == free.value && (argument.uses & Summary::Frees))
      return argument.deallocator;
  return "";
}

/// A dialect that lacks one of the two is meant to be used with another's.
static bool allocatesAndFrees(StringRef dialect, MLIRContext *context) {
  bool allocates = false;
  bool frees = false;
  for (RegisteredOperationName op : context->getRegisteredOperations()) {
    if (op.getDialectNamespace() != dialect)
      continue;
    StringRef name = op.stripDialect();
    bool isFree = name.contains("dealloc") || name.contains("free") ||
                  name.contains("release");
    frees |= isFree;
    allocates |=
        !isFree && (name.contains("alloc") || name.contains("acquire"));
  }
  return allocates && frees;
}

static bool isReadOnly(const Buffer &buffer, GetSummary getSummary,
                       SymbolTableCollection &symbols) {
  Operation *op = buffer.origin ? buffer.origin.getDefiningOp() : nullptr;
  if (auto ofTensor = dyn_cast_if_present<bufferization::ToBufferOp>(op))
    return ofTensor.getReadOnly();
  if (!op || buffer.storage != Storage::Global)
    return false;
  if (auto call = dyn_cast<CallOpInterface>(op))
    return getSummary(call)
        .results[cast<OpResult>(buffer.origin).getResultNumber()]
        .isReadOnly;
  Operation *table = op->getParentWithTrait<OpTrait::SymbolTable>();
  auto global = table ? symbols.lookupSymbolIn<memref::GlobalOp>(
                            table, cast<memref::GetGlobalOp>(op).getNameAttr())
                      : nullptr;
  return global && global.getConstant();
}

/// Whether the event is of a call that makes this use of its value.
static bool calleeHas(Summary::Use use, const Event &event,
                      GetSummary getSummary) {
  auto call = dyn_cast<CallOpInterface>(event.op);
  return call &&
         llvm::any_of(
             llvm::zip(call.getArgOperands(), getSummary(call).arguments),
             [&](auto pair) {
               auto &[operand, argument] = pair;
               return operand == event.value && (argument.uses & use);
             });
}

/// Some ops declare a write of every operand, to be on the safe side.
static bool surelyWrites(const Event &write, GetSummary getSummary) {
  Operation *op = write.op;
  if (isa<CallOpInterface>(op))
    return write.isDefinite &&
           calleeHas(Summary::SurelyWrites, write, getSummary);
  if (std::optional<Indexing> indexing = Indexing::of(op);
      indexing && indexing->isMasked)
    return false;
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return write.isDefinite &&
           llvm::is_contained(writer.getDpsInits(), write.value);
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  return write.isDefinite &&
         (!effects || isa<memref::MemRefDialect>(op->getDialect()) ||
          !effects.getEffectOnValue<MemoryEffects::Read>(write.value));
}

void bufferlens::summarizeObligations(const Trace &trace, GetSummary getSummary,
                                      SymbolTableCollection &symbols,
                                      Summary &summary) {
  for (const Buffer &buffer : trace.buffers) {
    if (buffer.storage != Storage::Argument)
      continue;
    Summary::Argument &argument =
        summary.arguments[cast<BlockArgument>(buffer.origin).getArgNumber()];
    if (llvm::any_of(buffer.timeline.writes, [&](EventId id) {
          return surelyWrites(trace.events[id], getSummary) &&
                 getGuarding(trace, trace.events[id]) == Guarding::Plain;
        }))
      argument.uses |= Summary::SurelyWrites;
    auto isOptional = [&](EventId id) {
      return getGuarding(trace, trace.events[id]) == Guarding::Computed ||
             calleeHas(Summary::MayLeaveAlone, trace.events[id], getSummary);
    };
    if (llvm::all_of(buffer.timeline.reads, isOptional) &&
        llvm::all_of(buffer.timeline.writes, isOptional))
      argument.uses |= Summary::MayLeaveAlone;
    if (buffer.timeline.frees.empty())
      continue;
    auto dialects = llvm::map_to_vector(buffer.timeline.frees, [&](EventId id) {
      return getDeallocator(trace.events[id], getSummary);
    });
    if (llvm::all_equal(dialects))
      argument.deallocator = dialects.front();
  }
  for (auto [targets, result] : llvm::zip(trace.results, summary.results))
    result.isReadOnly =
        result.kind == Summary::Result::Global &&
        llvm::all_of(targets, [&](const Target &target) {
          return isReadOnly(trace.buffers[target.buffer], getSummary, symbols);
        });
}

namespace {
class FaultFinder {
public:
  FaultFinder(Trace &trace, GetSummary getSummary,
              SymbolTableCollection &symbols)
      : trace(trace), getSummary(getSummary), symbols(symbols),
        freed(trace.buffers.size()), firstFrees(trace.buffers.size()) {}

  void visit(EventId id);
  void findLeak(EventId allocation);
  std::vector<MemoryFault> finish();

private:
  /// All that one op does wrong in one way, over its runs and buffers.
  struct Suspect {
    Cond bad;
    std::optional<MemoryFault> fault;
  };

  void suspect(MemoryFault::Kind kind, EventId id, Cond bad, Cond context);
  std::optional<EventId> findCause(const Event &event, Cond bad) const;
  bool isMismatched(const Event &free) const;

  Trace &trace;
  GetSummary getSummary;
  SymbolTableCollection &symbols;
  /// For each buffer, the paths on which it has been freed so far.
  std::vector<Cond> freed;
  /// For each buffer, the frees so far that are the first on some path.
  std::vector<SmallVector<EventId, 1>> firstFrees;
  /// The paths on which an assertion has failed so far.
  Cond aborted;
  llvm::MapVector<std::pair<const void *, unsigned>, Suspect> suspects;
};
} // namespace

std::optional<EventId> FaultFinder::findCause(const Event &event,
                                              Cond bad) const {
  // The latest have the most tests in common with the event, so cost least.
  for (EventId id : llvm::reverse(firstFrees[event.buffer]))
    if (trace.events[id].when.meets(bad))
      return id;
  return std::nullopt;
}

void FaultFinder::suspect(MemoryFault::Kind kind, EventId id, Cond bad,
                          Cond context) {
  if (bad.implies(aborted))
    return;
  const Event &event = trace.events[id];
  Buffer &buffer = trace.buffers[event.buffer];
  buffer.isFaulty |= kind != MemoryFault::Leak;
  assert(bad.implies(context) || trace.conditions.isExhausted());
  const void *key =
      kind == MemoryFault::Leak ? event.value.getAsOpaquePointer() : event.op;
  Suspect &known = suspects[{key, kind}];
  known.bad |= bad;
  if (known.fault || (kind == MemoryFault::UseAfterFree &&
                      calleeHas(Summary::MayLeaveAlone, event, getSummary)))
    return;

  // The operand may be a different faulty buffer on each path.
  Cond all = kind == MemoryFault::Leak ? bad : known.bad & context;
  // A flag that guards the op may say exactly when the op is right.
  bool isGuarded = kind != MemoryFault::Leak && context != buffer.born &&
                   trace.conditions.dependsOnFlag(context);
  std::optional<Witness> witness;
  if (context.implies(all) && !(isGuarded && buffer.isPinned))
    witness = trace.conditions.findWitness(all, context).value_or(Witness());
  else if (!isGuarded)
    witness = trace.conditions.findWitness(all, context - aborted);
  if (!witness)
    return;
  std::optional<EventId> cause;
  if (kind == MemoryFault::UseAfterFree || kind == MemoryFault::DoubleFree)
    cause = findCause(event, bad);
  if (!trace.conditions.isExhausted())
    known.fault = MemoryFault{
        kind, id, cause, bad, context.implies(all), std::move(*witness)};
}

bool FaultFinder::isMismatched(const Event &free) const {
  StringAttr allocator = trace.buffers[free.buffer].allocator;
  StringRef deallocator = getDeallocator(free, getSummary);
  return allocator && !deallocator.empty() && allocator != deallocator &&
         allocatesAndFrees(allocator, allocator.getContext()) &&
         allocatesAndFrees(deallocator, allocator.getContext());
}

void FaultFinder::visit(EventId id) {
  const Event &event = trace.events[id];
  const Buffer &buffer = trace.buffers[event.buffer];
  if (event.action == Action::Abort)
    aborted |= event.when;
  // An unknown op may want no more of a buffer than its size.
  if (buffer.isLost || (buffer.isOpaque && !event.isDefinite))
    return;
  auto report = [&](MemoryFault::Kind kind, Cond bad) {
    suspect(kind, id, bad, event.reach);
  };
  Cond &gone = freed[event.buffer];
  bool isStack = buffer.storage == Storage::Stack;
  switch (event.action) {
  case Action::Free:
    if (isStack || buffer.storage == Storage::Global)
      return report(MemoryFault::InvalidFree, event.when);
    report(MemoryFault::DoubleFree, event.when & gone);
    if (event.shown->extent == Extent::Part)
      report(MemoryFault::FreeOfPart, event.when);
    if (isMismatched(event))
      report(MemoryFault::MismatchedFree, event.when);
    if (!event.when.implies(gone))
      firstFrees[event.buffer].push_back(id);
    gone |= event.when;
    return;
  case Action::Outlive:
  case Action::Return:
    return isStack ? report(MemoryFault::StackEscape, event.when)
                   : report(MemoryFault::UseAfterFree, event.when & gone);
  case Action::Write:
    if (isReadOnly(buffer, getSummary, symbols) &&
        surelyWrites(event, getSummary))
      report(MemoryFault::WriteToReadOnly, event.when);
    [[fallthrough]];
  case Action::Read:
    return report(MemoryFault::UseAfterFree, event.when & gone);
  case Action::Allocate:
  case Action::Escape:
  case Action::Abort:
    return;
  }
}

void FaultFinder::findLeak(EventId allocation) {
  const Buffer &buffer = trace.buffers[trace.events[allocation].buffer];
  if (buffer.storage != Storage::Heap || buffer.isOpaque)
    return;
  Cond context = buffer.born & trace.returns;
  suspect(MemoryFault::Leak, allocation,
          context - buffer.freed - buffer.returned - buffer.escaped, context);
}

std::vector<MemoryFault> FaultFinder::finish() {
  std::vector<MemoryFault> faults;
  for (auto &[key, known] : suspects) {
    if (!known.fault)
      continue;
    MemoryFault &fault = *known.fault;
    Operation *op = trace.events[fault.event].op;
    // A call that reads and frees a freed buffer is one mistake.
    if (auto *twice = suspects.find({op, MemoryFault::DoubleFree});
        fault.kind == MemoryFault::UseAfterFree && twice != suspects.end() &&
        twice->second.fault)
      continue;
    if (fault.kind != MemoryFault::Leak)
      fault.isCertain =
          llvm::all_of(trace.getEvents(op),
                       [&](EventId id) {
                         return trace.events[id].reach.implies(known.bad);
                       }) &&
          !trace.conditions.isExhausted();
    faults.push_back(fault);
  }
  return faults;
}

std::vector<MemoryFault>
bufferlens::findFaults(Trace &trace, GetSummary getSummary,
                       SymbolTableCollection &symbols) {
  FaultFinder finder(trace, getSummary, symbols);
  for (EventId id = 0; id < trace.events.size(); ++id)
    finder.visit(id);
  for (EventId id = 0; id < trace.events.size(); ++id)
    if (trace.events[id].action == Action::Allocate && trace.isComplete())
      finder.findLeak(id);
  return finder.finish();
}
