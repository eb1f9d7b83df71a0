#include "Buffers/Uninitialized.h"

#include "Buffers/Coverage.h"
#include "Buffers/Guards.h"
#include "Buffers/Observation.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace bufferlens;

/// A buffer with more writes than this before a read is taken to be written.
static constexpr size_t kMaxWrites = 32;
/// An argument's first reads say whether it must be initialized.
static constexpr size_t kMaxReadsOfArgument = 4;
/// A function with more is a whole model, whose weights cost much to follow.
static constexpr unsigned kMaxArguments = 32;

bool bufferlens::isNeededByCallee(OpOperand &operand, GetSummary getSummary) {
  auto call = dyn_cast<CallOpInterface>(operand.getOwner());
  if (!call || call.getArgOperands().empty())
    return false;
  const Summary &summary = getSummary(call);
  size_t index =
      operand.getOperandNumber() - call.getArgOperands().getBeginOperandIndex();
  return index < summary.arguments.size() &&
         (summary.arguments[index].uses & Summary::NeedsContents);
}

namespace {
/// Finds the reads of buffers.
class ReadFinder {
public:
  ReadFinder(Trace &trace, GetSummary getSummary)
      : trace(trace), getSummary(getSummary), reachability(trace) {}

  /// As if the buffer were undefined at first. Give it the reads in order.
  std::optional<UninitializedRead> check(const Event &read);
  bool startsUndefined(const Buffer &buffer) const;

  Trace &trace;
  GetSummary getSummary;
  Reachability reachability;

private:
  const LoopRun *findOutermostLoop(const Event &event) const;
  bool mayPrecede(const Event &write, const Event &read, bool inAnyIteration);
  bool collectWrites(const Event &read, bool inAnyIteration,
                     SmallVectorImpl<Elements> &written,
                     SmallVectorImpl<Operation *> &writers);
  const Elements &getWritten(EventId id);
  bool hasEscaped(const Event &read);
  bool isCopyAFault(const Event &read);
  bool runsInEveryIteration(const Event &event) const;

  DenseMap<EventId, Elements> writtenBy;
  /// Copies of undefined memory, which initialize nothing.
  DenseSet<Operation *> blankCopies;
  DenseSet<std::pair<Operation *, Value>> checked;
  std::optional<DenseMap<BufferId, unsigned>> firstEscapes;
};
} // namespace

bool ReadFinder::startsUndefined(const Buffer &buffer) const {
  if (!buffer.isLocal())
    return false;
  Operation *op = buffer.origin.getDefiningOp();
  if (auto call = dyn_cast<CallOpInterface>(op))
    return getSummary(call)
        .results[cast<OpResult>(buffer.origin).getResultNumber()]
        .isUndefined;
  return isa<memref::AllocOp, memref::AllocaOp>(op) ||
         op->getName().getStringRef() == "gpu.alloc";
}

/// Among those that run again with the same buffer.
const LoopRun *ReadFinder::findOutermostLoop(const Event &event) const {
  const LoopRun *outermost = nullptr;
  unsigned birth = trace.buffers[event.buffer].birth;
  for (unsigned at = event.loopRun; at != 0 && trace.loopRuns[at].begin > birth;
       at = trace.loopRuns[at].parent)
    outermost = &trace.loopRuns[at];
  return outermost;
}

bool ReadFinder::runsInEveryIteration(const Event &event) const {
  const LoopRun *loop = findOutermostLoop(event);
  return !loop ||
         event.when.forgetTermsAfter(loop->lastOuterTerm) == event.when;
}

/// Whether a branch may leave out some iterations of any loop around the op,
/// also of one that makes the buffer anew.
static bool isSkippedInSomeIterations(Operation *op) {
  SmallVector<Value> predicates;
  for (op = op->getParentOp(); op; op = op->getParentOp()) {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    if (!loop)
      llvm::append_range(predicates, op->getOperands());
    else if (!llvm::all_of(predicates, [&](Value value) {
               return loop.isDefinedOutsideOfLoop(value);
             }))
      return true;
  }
  return false;
}

/// Whether the write may come before the first run of the read, or before any.
bool ReadFinder::mayPrecede(const Event &write, const Event &read,
                            bool inAnyIteration) {
  // A callee may write the buffer under another name first.
  if (write.time == read.time && write.value != read.value &&
      isa<CallOpInterface>(read.op))
    return true;
  const LoopRun *loop = findOutermostLoop(write);
  if (write.time >= read.time &&
      (!loop || loop->begin > read.time ||
       (!inAnyIteration &&
        (write.when.implies(read.when) || runsInEveryIteration(read)))))
    return false;
  return read.when.meets(loop ? write.when.forgetTermsAfter(loop->lastOuterTerm)
                              : write.when);
}

const Elements &ReadFinder::getWritten(EventId id) {
  auto [entry, isNew] = writtenBy.try_emplace(id);
  const Event &write = trace.events[id];
  // A callee that gets the base buffer and the strides may reach any element.
  if (!isNew || getKnowledge(write.op) == Knowledge::Unknown ||
      (isa<CallOpInterface>(write.op) &&
       trace.buffers[write.buffer].isLayoutSeen))
    return entry->second;
  for (OpOperand &operand : write.op->getOpOperands())
    if (operand.get() == write.value)
      entry->second = Coverage::of(operand, *write.shown).elements;
  return entry->second;
}

/// Fails if they may have written all of the buffer.
bool ReadFinder::collectWrites(const Event &read, bool inAnyIteration,
                               SmallVectorImpl<Elements> &written,
                               SmallVectorImpl<Operation *> &writers) {
  const LoopRun *loop = findOutermostLoop(read);
  unsigned end = loop ? loop->end : read.time;
  for (auto [number, id] :
       llvm::enumerate(trace.buffers[read.buffer].timeline.writes)) {
    const Event &write = trace.events[id];
    if (write.time > end)
      break;
    if (number == kMaxWrites)
      return false;
    if (blankCopies.contains(write.op) ||
        !mayPrecede(write, read, inAnyIteration))
      continue;
    if (getWritten(id).extent == Extent::Whole || !getWritten(id).count())
      return false;
    written.push_back(getWritten(id));
    if (!llvm::is_contained(writers, write.op))
      writers.push_back(write.op);
  }
  return true;
}

bool ReadFinder::hasEscaped(const Event &read) {
  if (trace.buffers[read.buffer].escaped.isNever())
    return false;
  if (!firstEscapes) {
    firstEscapes.emplace();
    for (const Event &event : trace.events)
      if (event.action == Action::Escape)
        firstEscapes->try_emplace(event.buffer, event.time);
  }
  const LoopRun *loop = findOutermostLoop(read);
  return firstEscapes->lookup(read.buffer) <= (loop ? loop->end : read.time);
}

/// Bufferization copies undefined tensors into new buffers, to no harm. A copy
/// over what the caller or an earlier op has put there loses that.
bool ReadFinder::isCopyAFault(const Event &read) {
  if (trace.buffers[read.buffer].storage == Storage::Argument)
    return false;
  for (EventId id : trace.getEvents(read.op)) {
    const Event &write = trace.events[id];
    const Buffer &target = trace.buffers[write.buffer];
    if (write.action == Action::Write && write.buffer != Trace::kElsewhere &&
        (!target.isLocal() ||
         (write.shown->extent == Extent::Whole &&
          trace.events[target.timeline.writes.front()].time < write.time)))
      return true;
  }
  if (read.when == read.reach && !findOutermostLoop(read))
    blankCopies.insert(read.op);
  return false;
}

std::optional<UninitializedRead> ReadFinder::check(const Event &read) {
  const Buffer &buffer = trace.buffers[read.buffer];
  SmallVector<Elements, 2> written;
  UninitializedRead fault{.origin = buffer.origin};
  if (read.action != Action::Read || !read.isDefinite || buffer.isPinned ||
      buffer.isCarried || buffer.isLost ||
      !collectWrites(read, /*inAnyIteration=*/false, written, fault.writes) ||
      hasEscaped(read) || read.shown->count() == 0 ||
      !checked.insert({read.op, buffer.origin}).second)
    return std::nullopt;
  // A use after free is fault enough.
  if (!buffer.timeline.frees.empty())
    if (const Event &free = trace.events[buffer.timeline.frees.front()];
        free.time < read.time && read.when.implies(free.when))
      return std::nullopt;
  // The op has this buffer only on some of its paths.
  if (read.when != read.reach &&
      !trace.conditions.findWitness(read.when, read.reach))
    return std::nullopt;

  bool isCopy = matchCopy(read.op).has_value();
  for (OpOperand &operand : read.op->getOpOperands()) {
    if (operand.get() != read.value ||
        !(isCopy || computesWithContents(operand) ||
          isNeededByCallee(operand, getSummary)))
      continue;
    Coverage coverage = Coverage::of(operand, *read.shown);
    Coverage::Gap gap = coverage.findGap(written);
    if (gap == Coverage::Part) {
      // The gap may be read only once later writes of the loop have filled it.
      written.clear();
      bool isSure =
          !isCopy && runsInEveryIteration(read) &&
          !isSkippedInSomeIterations(read.op) &&
          collectWrites(read, /*inAnyIteration=*/true, written, fault.writes);
      gap = isSure ? coverage.findGap(written) : Coverage::NoneKnown;
    }
    fault.read = &operand;
    fault.isPartial = gap == Coverage::Part;
    if (gap == Coverage::NoneKnown ||
        (isCopy && (!written.empty() || !isCopyAFault(read))))
      return std::nullopt;
    // With any write at all, what it reads may be padding.
    if (isObserved(trace, operand, /*isPartial=*/!written.empty()) &&
        reachability.isReachedAtAll(read.op) && !trace.conditions.isExhausted())
      return fault;
  }
  return std::nullopt;
}

std::vector<UninitializedRead>
bufferlens::findUninitializedReads(Trace &trace, GetSummary getSummary) {
  std::vector<UninitializedRead> found;
  if (!trace.isComplete())
    return found;
  ReadFinder finder(trace, getSummary);
  for (const Event &event : trace.events) {
    Buffer &buffer = trace.buffers[event.buffer];
    if (event.action != Action::Read || !finder.startsUndefined(buffer))
      continue;
    if (std::optional<UninitializedRead> fault = finder.check(event)) {
      buffer.isFaulty = true;
      found.push_back(std::move(*fault));
    }
  }
  trace.body->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getNumResults() == 1 && isUndefinedTensor(op->getResult(0)))
      findUninitializedReads(trace, finder.reachability, getSummary,
                             op->getResult(0), found);
    return op->hasTrait<OpTrait::IsIsolatedFromAbove>() ? WalkResult::skip()
                                                        : WalkResult::advance();
  });
  return found;
}

/// Whether the caller can tell from the summary's guard that the read happens.
static bool isReadAsGuarded(Trace &trace, const Event &read) {
  return getGuarding(trace, read) == Guarding::Plain &&
         trace.conditions.findWitness(read.when, Cond::always()) &&
         (read.when.forgetTermsAfter(trace.argumentOfTerm.size()).isAlways() ||
          llvm::all_of(trace.buffers[read.buffer].timeline.reads,
                       [&](EventId id) {
                         return trace.events[id].when.implies(read.when);
                       }));
}

void bufferlens::summarizeInitialization(Trace &trace, GetSummary getSummary,
                                         Summary &summary) {
  if (trace.body->getNumArguments() > kMaxArguments)
    return;
  ReadFinder finder(trace, getSummary);
  for (const Buffer &buffer : trace.buffers) {
    if (buffer.storage != Storage::Argument || buffer.isOpaque)
      continue;
    for (EventId id :
         ArrayRef(buffer.timeline.reads).take_front(kMaxReadsOfArgument))
      if (finder.check(trace.events[id]) &&
          isReadAsGuarded(trace, trace.events[id]))
        summary.arguments[cast<BlockArgument>(buffer.origin).getArgNumber()]
            .uses |= Summary::NeedsContents;
  }
  for (auto [argument, used] :
       llvm::zip(trace.body->getArguments(), summary.arguments)) {
    std::vector<UninitializedRead> reads;
    if (isa<RankedTensorType>(argument.getType()))
      findUninitializedReads(trace, finder.reachability, getSummary, argument,
                             reads);
    // A tensor has no guard, so the read must not depend on the caller.
    if (llvm::any_of(reads, [&](const UninitializedRead &found) {
          Operation *op = found.read->getOwner();
          LoopNest nest(op);
          Iteration first(nest, 0);
          Reach reach = finder.reachability.find(op, first, 0);
          if (!reach.condition)
            return true;
          CounterSet counters = nest.getCountersOf(reach.condition);
          return counters &&
                 llvm::none_of(
                     first.getBounds(llvm::countr_zero(counters)).upper.symbols,
                     [](const Number::Symbol &symbol) {
                       return symbol.dimension == Number::Symbol::kItself;
                     });
        }))
      used.uses |= Summary::NeedsContents;
  }
  for (auto [targets, result] : llvm::zip(trace.results, summary.results))
    result.isUndefined = result.kind == Summary::Result::New &&
                         llvm::all_of(targets, [&](const Target &target) {
                           const Buffer &buffer = trace.buffers[target.buffer];
                           return finder.startsUndefined(buffer) &&
                                  !buffer.isPinned &&
                                  buffer.timeline.writes.empty();
                         });
}
