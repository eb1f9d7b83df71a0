#include "Buffers/Faults.h"

#include "llvm/ADT/MapVector.h"

using namespace bufferlens;

namespace {
class FaultFinder {
public:
  explicit FaultFinder(Trace &trace)
      : trace(trace), freed(trace.buffers.size()),
        firstFrees(trace.buffers.size()) {}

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

  Trace &trace;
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
  if (known.fault)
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

void FaultFinder::visit(EventId id) {
  const Event &event = trace.events[id];
  const Buffer &buffer = trace.buffers[event.buffer];
  if (event.action == Action::Abort)
    aborted |= event.when;
  if (buffer.isOpaque)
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
    if (!event.when.implies(gone))
      firstFrees[event.buffer].push_back(id);
    gone |= event.when;
    return;
  case Action::Outlive:
  case Action::Return:
    return isStack ? report(MemoryFault::StackEscape, event.when)
                   : report(MemoryFault::UseAfterFree, event.when & gone);
  case Action::Read:
  case Action::Write:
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

std::vector<MemoryFault> bufferlens::findFaults(Trace &trace) {
  FaultFinder finder(trace);
  for (EventId id = 0; id < trace.events.size(); ++id)
    finder.visit(id);
  for (EventId id = 0; id < trace.events.size(); ++id)
    if (trace.events[id].action == Action::Allocate && trace.isComplete())
      finder.findLeak(id);
  return finder.finish();
}
