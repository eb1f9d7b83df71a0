// The part of the tracer that decides how many iterations stand for all.
//
// Most loops look the same on every iteration and are followed once. One that
// carries a buffer or a flag that changes is followed three times: to make a
// buffer, to hold it, and to see what that did. The last two stand for all
// later ones only if the carried values have settled by then. If they have not,
// as when buffers rotate or a view slides, the carried buffers escape, and one
// more iteration with unknown values stands for the rest.
#include "Buffers/Tracer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace bufferlens;

static constexpr unsigned kIterationsWhenCarrying = 3;

void Tracer::beginLoopRun() {
  trace.loopRuns.push_back({.begin = ++time,
                            .parent = loopRun,
                            .repeats = true,
                            .lastOuterTerm = numTerms});
  loopRun = trace.loopRuns.size() - 1;
}

void Tracer::endLoopRun() {
  trace.loopRuns[loopRun].end = time;
  loopRun = trace.loopRuns[loopRun].parent;
}

void Tracer::runLoop(unsigned loop) {
  unsigned header = graph.loops[loop].header;
  const Node &head = graph.nodes[header];
  unsigned outerFreed = std::exchange(oldestFreed, ~0U);
  beginLoopRun();
  unsigned begin = time;
  if (head.opens != FlowGraph::kNone) {
    enclosureRuns[head.opens] = {begin, firstEventOfOp,
                                 static_cast<EventId>(trace.events.size())};
    trace.loopRuns.back().parallelOp = graph.enclosures[head.opens].op;
  }

  LoopState &state = loopStates[loop] = {};
  unsigned iterations = startsExactly(head) ? kIterationsWhenCarrying
                        : graph.loops[loop].numExits > 1 ? 2
                                                         : 1;
  bool isSettled = true;
  bool areFlagsForgotten = false;
  SmallVector<Held> held;
  SmallVector<Fact, 0> before;
  while (state.iteration < iterations && !waiting[header].empty() &&
         !isStopped()) {
    runMembers(loop);
    before.clear();
    for (Value input : head.inputs)
      before.push_back(getFact(input));
    Change change = compareCarried(header, before, begin);
    state.carriesBuffers |= change.buffers;
    if (change.buffers || change.flags)
      iterations = kIterationsWhenCarrying;
    else if (oldestFreed < begin && head.opens == FlowGraph::kNone)
      iterations = std::max(iterations, 2U);

    SmallVector<Held> heldBefore = std::exchange(held, listHeld(header, begin));
    if (++state.iteration == 1)
      continue;
    isSettled &= isCoveredBy(held, heldBefore);
    if (!change.flags || areFlagsForgotten)
      continue;
    // Forgetting the flags covers all later iterations, but would part an
    // ownership flag from its buffer.
    areFlagsForgotten = !state.carriesBuffers && state.iteration < iterations;
    isSettled &= areFlagsForgotten;
    if (areFlagsForgotten)
      forgetCarried(header, /*withBuffers=*/false);
  }
  trace.loopRuns[loopRun].repeats = !state.carriesBuffers;
  if (isSettled || waiting[header].empty() || isStopped()) {
    leaveLoop(loop);
  } else {
    trace.hasUnsettledLoop = true;
    size_t numKnown = trace.buffers.size();
    beginLoopRun();
    forgetCarried(header, /*withBuffers=*/true);
    runMembers(loop);
    forgetCarried(header, /*withBuffers=*/true);
    leaveLoop(loop);
    endLoopRun();
    // Unknown flags decide what becomes of these.
    for (Buffer &buffer : llvm::drop_begin(trace.buffers, numKnown))
      buffer.isOpaque = buffer.isLost = true;
  }
  endLoopRun();
  oldestFreed = std::min(oldestFreed, outerFreed);
}

/// What each carried value can be when the next iteration begins.
SmallVector<Tracer::Held> Tracer::listHeld(unsigned header,
                                           unsigned loopBegin) {
  SmallVector<Held> all;
  for (const Arrival &arrival : waiting[header])
    for (auto [slot, fact] : llvm::enumerate(arrival.facts))
      for (const Target &target : fact ? fact->targets : Targets()) {
        const Buffer &buffer = trace.buffers[target.buffer];
        bool isNew = buffer.birth > loopBegin;
        all.push_back(
            {slot, buffer.origin, isNew ? Trace::kElsewhere : target.buffer,
             target.shown,
             (target.when & arrival.when)
                 .forgetTermsAfter(trace.loopRuns[loopRun].lastOuterTerm)});
      }
  return all;
}

bool Tracer::isCoveredBy(ArrayRef<Held> now, ArrayRef<Held> before) {
  return llvm::all_of(now, [&](const Held &one) {
    Cond when;
    for (const Held &other : before)
      if (other.slot == one.slot && other.origin == one.origin &&
          other.outer == one.outer && *other.shown == *one.shown)
        when |= other.when;
    return one.when.implies(when);
  });
}

void Tracer::forgetCarried(unsigned header, bool withBuffers) {
  ++time;
  for (Arrival &arrival : waiting[header]) {
    current = &graph.nodes[arrival.from];
    llvm::SaveAndRestore onEdge(path, arrival.when);
    for (auto [input, fact] :
         llvm::zip(graph.nodes[header].inputs, arrival.facts)) {
      bool isLost = withBuffers && isBuffer(input);
      if (isLost && fact)
        record(Action::Escape, current->branch, input, fact->targets);
      if (isLost || input.getType().isInteger(1))
        fact.reset();
    }
  }
}

Tracer::Change Tracer::compareCarried(unsigned header, ArrayRef<Fact> before,
                                      unsigned loopBegin) {
  Change change;
  llvm::SmallDenseMap<BufferId, unsigned> slots;
  for (auto [slot, fact] : llvm::enumerate(before))
    for (const Target &target : fact.targets)
      if (auto [entry, isNew] = slots.try_emplace(target.buffer, slot);
          entry->second != slot)
        entry->second = FlowGraph::kNone;

  for (const Arrival &arrival : waiting[header])
    for (auto [slot, fact] : llvm::enumerate(arrival.facts)) {
      Value input = graph.nodes[header].inputs[slot];
      if (input.getType().isInteger(1))
        change.flags |= !fact || (fact->truth & arrival.when) !=
                                     (before[slot].truth & arrival.when);
      if (!isBuffer(input))
        continue;
      bool isSame =
          fact && llvm::all_of(fact->targets, [&](const Target &now) {
            return llvm::any_of(before[slot].targets, [&](const Target &was) {
              return was.buffer == now.buffer && *was.shown == *now.shown &&
                     (now.when & arrival.when).implies(was.when);
            });
          });
      change.buffers |= !isSame;
      if (isSame || !fact)
        continue;
      for (const Target &target : fact->targets) {
        Buffer &buffer = trace.buffers[target.buffer];
        buffer.isCarried = true;
        // It may go on for more iterations than are followed.
        auto held = slots.find(target.buffer);
        if (held != slots.end() &&
            (held->second != slot || buffer.birth > loopBegin))
          buffer.isPinned = true;
      }
    }
  return change;
}

/// Takes the paths that would go round again out of the loop.
void Tracer::leaveLoop(unsigned loop) {
  SmallVector<Arrival, 0> &arrivals = waiting[graph.loops[loop].header];
  for (Arrival &arrival : arrivals) {
    const Node &latch = graph.nodes[arrival.from];
    const auto *exit =
        llvm::find_if(latch.edges, [](const Edge &e) { return e.leavesLoop; });
    if (latch.loop != loop || exit == latch.edges.end())
      continue;
    current = &latch;
    follow(arrival.from, *exit, arrival.when & arrival.canLeave);
    arrival.when = arrival.when - arrival.canLeave;
  }
  llvm::erase_if(arrivals, [](const Arrival &a) { return a.when.isNever(); });
  loopStates[loop].isLeaving = true;
  if (!arrivals.empty())
    runMembers(loop);
  arrivals.clear();
}
