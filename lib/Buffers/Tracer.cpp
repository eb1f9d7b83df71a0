#include "Buffers/Tracer.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace bufferlens;

void Tracer::run() {
  budget = Trace::kBaseSteps + Trace::kStepsPerOp * graph.numOps;
  trace.conditions.setBudget(budget);
  trace.loopRuns.emplace_back();
  path = Cond::always();
  current = &graph.nodes.front();
  newBuffer(Storage::Unknown, nullptr);
  if (graph.isTooDeep) {
    trace.limit = Limit::Nesting;
    return;
  }
  if (graph.isIrreducible)
    trace.limit = Limit::Irreducible;
  facts.reserve(graph.numOps);
  trace.events.reserve(graph.numOps);
  waiting.resize(graph.nodes.size());
  loopStates.resize(graph.loops.size());
  enclosureRuns.resize(graph.enclosures.size());

  Arrival entry{0, path};
  bool isFunction = isa<FunctionOpInterface>(trace.body->getParentOp());
  for (BlockArgument argument : trace.body->getArguments()) {
    uint64_t input = uint64_t{2} << (argument.getArgNumber() % 63);
    if (!isFunction)
      entry.facts.emplace_back();
    else if (isBuffer(argument))
      entry.facts.emplace_back(newBuffer(Storage::Argument, argument));
    else
      entry.facts.emplace_back(
          makeScalar(argument, newTerm(Trust::Input, input)));
    trace.argumentOfTerm.resize(numTerms, argument.getArgNumber());
  }
  waiting[0].push_back(std::move(entry));
  runMembers(0);

  // What was recorded before the budget ran out is still true.
  isStopped();
  trace.conditions.setBudget(budget);
  buildTimelines();
}

bool Tracer::isStopped() {
  if (time > budget || trace.conditions.isExhausted())
    trace.limit = Limit::Steps;
  return trace.limit == Limit::Steps;
}

void Tracer::buildTimelines() {
  for (BufferId id = trace.buffers.size() - 1; id != Trace::kElsewhere; --id)
    if (trace.buffers[id].isShared())
      trace.firstShared = id;
  for (auto [index, end] : llvm::enumerate(trace.blockEnds))
    trace.endsByBlock[end.op->getBlock()].push_back(index);
  assert(llvm::is_sorted(trace.events,
                         [](auto &a, auto &b) { return a.time < b.time; }) &&
         "searches rely on the order of events");
  trace.eventsByOp.reserve(trace.events.size());
  for (auto [id, event] : llvm::enumerate(trace.events)) {
    trace.eventsByOp[event.op].push_back(id);
    Buffer &buffer = trace.buffers[event.buffer];
    SmallVector<EventId, 2> Timeline::*list = nullptr;
    if (event.action == Action::Read || event.action == Action::Return)
      list = &Timeline::reads;
    else if (event.action == Action::Write)
      list = &Timeline::writes;
    else if (event.action == Action::Free)
      list = &Timeline::frees;
    else
      continue;
    (buffer.timeline.*list).push_back(id);
    // What a function without a body was given, or returned, may be shared.
    if (buffer.isShared())
      (trace.shared.*list).push_back(id);
    else if (buffer.assumption)
      trace.doubts.push_back({event.time, buffer.assumption});
  }
  llvm::stable_sort(trace.doubts, [](const Doubt &a, const Doubt &b) {
    return a.time < b.time;
  });
}

void Tracer::runMembers(unsigned loop) {
  for (unsigned node : graph.loops[loop].members) {
    if (waiting[node].empty() || isStopped())
      continue;
    if (graph.nodes[node].loop == loop)
      runNode(node);
    else
      runLoop(graph.nodes[node].loop);
  }
}

void Tracer::runNode(unsigned index) {
  const Node &node = graph.nodes[index];
  current = &node;
  ++time;
  SmallVector<Arrival, 0> arrivals = std::move(waiting[index]);
  waiting[index].clear();
  path = {};
  for (const Arrival &arrival : arrivals)
    path |= arrival.when;
  bool isHeader = node.loop != 0 && graph.loops[node.loop].header == index;
  for (auto [number, input] : llvm::enumerate(node.inputs)) {
    Fact fact = mergeArrivals(arrivals, number, input, isHeader);
    if (isBuffer(input) && index != 0)
      trace.joins.try_emplace(input, Join{fact.targets, time, loopRun, path});
    define(input, std::move(fact));
  }

  if (node.opens != FlowGraph::kNone)
    repeatAccesses(enclosureRuns[node.opens]);

  for (Operation &op : llvm::make_range(node.begin, node.end)) {
    ++time;
    firstEventOfOp = trace.events.size();
    runOp(&op);
    noteWhatIsUndeclared(&op);
    if (trace.conditions.isExhausted()) {
      trace.events.resize(firstEventOfOp);
      return;
    }
    if (path.isNever())
      return;
  }
  ++time;
  runBranch(index);
}

/// The op's own reads and writes, such as those of a `linalg.generic`, go on
/// between the runs of its body.
void Tracer::repeatAccesses(const EnclosureRun &run) {
  for (EventId id = run.firstEvent; id < run.endEvent; ++id) {
    Event event = trace.events[id];
    if (event.action != Action::Read && event.action != Action::Write)
      continue;
    event.time = time;
    event.loopRun = loopRun;
    trace.events.push_back(event);
  }
}

Tracer::Fact Tracer::mergeArrivals(ArrayRef<Arrival> arrivals, unsigned index,
                                   Value input, bool isHeader) {
  bool isNumber = !isBuffer(input) && !input.getType().isInteger(1);
  // A number that a loop carries stands for its values in all iterations.
  if (isNumber && isHeader) {
    if (loopStates[current->loop].iteration != 0 || !startsExactly(*current) ||
        arrivals.size() != 1)
      return makeUnknown(input, Trust::Unsure);
    if (!arrivals[0].facts[index])
      return makeFirstIndex(input);
  }
  if (arrivals.size() == 1 && arrivals[0].facts[index])
    return *arrivals[0].facts[index];
  if (isNumber)
    return makeUnknown(input,
                       arrivals.size() == 1 ? Trust::Unsure : Trust::Flag);
  Fact merged;
  for (const Arrival &arrival : arrivals) {
    const std::optional<Fact> &passed = arrival.facts[index];
    Fact fact = passed ? *passed : makeUnknown(input, Trust::Flag);
    addTargets(merged.targets, fact.targets, arrival.when);
    merged.truth |= fact.truth & arrival.when;
  }
  // The value is only used on these paths, so the others need no mention.
  if (merged.truth == path)
    merged.truth = Cond::always();
  if (merged.targets.size() == 1)
    merged.targets[0].when = Cond::always();
  return merged;
}

void Tracer::runBranch(unsigned index) {
  const Node &node = graph.nodes[index];
  if (Operation *op = node.branch) {
    noteWhatIsUndeclared(op);
    if (op->hasTrait<OpTrait::IsTerminator>())
      trace.blockEnds.push_back({op, time, loopRun, path});
    if (op->getParentRegion() == trace.body &&
        op->hasTrait<OpTrait::ReturnLike>())
      return runReturn(op);
    SmallPtrSet<Value, 8> passed;
    for (const Edge &edge : node.edges)
      passed.insert_range(llvm::make_filter_range(
          edge.sources, [](Value source) { return source != nullptr; }));
    for (Value operand : op->getOperands())
      if (isBuffer(operand) && !passed.contains(operand))
        record(Action::Escape, op, operand);
  }

  SmallVector<Cond, 2> choices = chooseEdges(node);
  const auto *exit =
      llvm::find_if(node.edges, [](const Edge &e) { return e.leavesLoop; });
  Cond canLeave;
  bool isLeaving = loopStates[node.loop].isLeaving;
  if (exit != node.edges.end()) {
    Cond leaves = choices[exit - node.edges.begin()];
    canLeave = findPathsThatCanLeave(node, leaves);
    // A loop that has gone round once is taken to be able to stop or go on.
    if (loopStates[node.loop].iteration > 0 && !isLeaving)
      trace.conditions.grant(leaves);
  }
  for (auto [edge, choice] : llvm::zip_equal(node.edges, choices)) {
    Cond when = path & choice;
    if (isLeaving && !edge.leavesLoop && when.meets(canLeave)) {
      follow(index, *exit, when & canLeave);
      when = when - canLeave;
    }
    follow(index, edge, when, canLeave);
  }
}

/// An exit that is not taken in this iteration may be in a later one, unless
/// only values from outside the loop decide it, as in `scf.condition(%true)`.
Cond Tracer::findPathsThatCanLeave(const Node &node, Cond leaves) {
  auto loop = node.branch && node.branch->hasTrait<OpTrait::IsTerminator>()
                  ? dyn_cast<LoopLikeOpInterface>(node.branch->getParentOp())
                  : nullptr;
  if ((loop && loop.getSingleInductionVar()) ||
      loopStates[node.loop].carriesBuffers)
    return Cond::always();
  return (path & leaves)
      .forgetTermsAfter(trace.loopRuns[loopRun].lastOuterTerm);
}

void Tracer::follow(unsigned from, const Edge &edge, Cond when, Cond canLeave) {
  if (when.isNever())
    return;
  Arrival arrival{.from = from, .when = when, .canLeave = canLeave};
  for (Value source : edge.sources) {
    if (source && isBuffer(source))
      getTargets(source);
    arrival.facts.push_back(source ? std::optional(getFact(source))
                                   : std::nullopt);
  }

  Operation *branch = graph.nodes[from].branch;
  if (branch && isa<RegionBranchTerminatorOpInterface>(branch) &&
      branch->getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>()) {
    llvm::SaveAndRestore onEdge(path, when);
    for (Value source : edge.sources) {
      if (!source || !isBuffer(source))
        continue;
      Targets dying = getTargets(source);
      llvm::erase_if(dying, [&](const Target &target) {
        Buffer &buffer = trace.buffers[target.buffer];
        return buffer.storage != Storage::Stack ||
               !branch->getParentRegion()->isAncestor(
                   buffer.origin.getParentRegion());
      });
      record(Action::Outlive, branch, source, dying);
    }
  }
  waiting[edge.target].push_back(std::move(arrival));
}

void Tracer::runReturn(Operation *op) {
  trace.returns |= path;
  bool isFunction = isa<FunctionOpInterface>(op->getParentOp());
  if (trace.results.size() < op->getNumOperands())
    trace.results.resize(op->getNumOperands());
  for (auto [operand, result] : llvm::zip(op->getOperands(), trace.results)) {
    if (!isBuffer(operand))
      continue;
    record(isFunction ? Action::Return : Action::Escape, op, operand);
    for (const Target &target : getTargets(operand))
      if (Cond when = target.when & path; !when.isNever())
        result.push_back({target.buffer, target.shown, when});
  }
}

const Tracer::Fact &Tracer::getFact(Value value) {
  if (auto known = facts.find(value); known != facts.end())
    return known->second;
  // It comes from outside the body or, in an unknown op's region, from later.
  usedEarly.insert(value);
  Fact fact = makeUnknown(value, Trust::Flag);
  return facts[value] = std::move(fact);
}

Targets Tracer::getTargets(Value value) {
  Targets targets = getFact(value).targets;
  if (current->around.unmodelled)
    assume(targets, {Assumption::Region, current->around.unmodelled});
  // When and how often the regions around this use run is not known.
  for (unsigned at = current->around.enclosure; at != FlowGraph::kNone;
       at = graph.enclosures[at].parent) {
    Operation *op = graph.enclosures[at].op;
    bool endsWithOp = isa<LoopLikeOpInterface>(op) || isModelled(op);
    for (const Target &target : targets) {
      Buffer &buffer = trace.buffers[target.buffer];
      if (buffer.birth > enclosureRuns[at].begin)
        continue;
      buffer.isOpaque |= !op->isRegistered();
      buffer.isPinned |= !endsWithOp;
    }
  }
  return targets;
}

void Tracer::define(Value value, Fact fact) {
  if (!usedEarly.empty() && usedEarly.contains(value)) {
    mark(fact.targets, &Buffer::isOpaque);
    mark(fact.targets, &Buffer::isLost);
  }
  for (const Target &target : fact.targets) {
    Buffer &buffer = trace.buffers[target.buffer];
    if (buffer.origin != value)
      buffer.aliases.push_back(value);
  }
  auto [entry, isNew] = facts.try_emplace(value);
  if (!isNew && current->isInCfg && !path.isAlways()) {
    // Paths that left the loop in an earlier iteration keep that iteration's
    // value.
    const Fact &old = entry->second;
    Fact merged{{}, path.select(fact.truth, old.truth), fact.term};
    addTargets(merged.targets, fact.targets, path);
    addTargets(merged.targets, old.targets, !path);
    if (fact.term.id != old.term.id || fact.term.constant != old.term.constant)
      merged.term =
          newTerm(std::max({Trust::Unsure, fact.term.trust, old.term.trust}),
                  fact.term.inputs | old.term.inputs);
    fact = std::move(merged);
  }
  entry->second = std::move(fact);
}
