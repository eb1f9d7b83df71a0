#include "Buffers/BufferModel.h"

#include "Buffers/Tracer.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"

#include <deque>
#include <functional>

using namespace bufferlens;

/// Recursive functions whose summaries still change after this may do anything.
static constexpr unsigned kMaxRounds = 8;

struct BufferModel::CallNode {
  Region *body = nullptr;
  SmallVector<CallNode *> callees;
};

template <>
struct llvm::GraphTraits<BufferModel::CallNode *> {
  using NodeRef = BufferModel::CallNode *;
  using ChildIteratorType = NodeRef *;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  // NOLINTBEGIN(readability-identifier-naming)
  static NodeRef *child_begin(NodeRef node) { return node->callees.begin(); }
  static NodeRef *child_end(NodeRef node) { return node->callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

static Region *getBody(FunctionOpInterface function) {
  return function && !function.isExternal() ? &function.getFunctionBody()
                                            : nullptr;
}

BufferModel::BufferModel(const Subject &subject) {
  SmallVector<Region *> bodies;
  for (Operation *top : subject.ops)
    top->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op->getNumRegions() == 0 || op->hasTrait<OpTrait::SymbolTable>())
        return;
      // An op outside any function may be a function of an unknown dialect.
      if (isa<FunctionOpInterface>(op) || op == top ||
          op->getParentOp()->hasTrait<OpTrait::SymbolTable>())
        for (Region &region : op->getRegions())
          if (!region.empty())
            bodies.push_back(&region);
    });
  analyze(bodies);
  auto ofCallee = std::bind_front(&BufferModel::getCalleeSummary, this);
  for (Region *body : bodies) {
    FunctionModel *function = models[body].get();
    function->faults = findFaults(function->trace, ofCallee, symbols);
    function->outOfBounds = findOutOfBounds(function->trace);
    function->uninitializedReads =
        findUninitializedReads(function->trace, ofCallee);
    functions.push_back(function);
  }
}

FunctionModel *BufferModel::lookup(Operation *op) const {
  Region *region =
      op->getNumRegions() != 0 ? &op->getRegion(0) : op->getParentRegion();
  for (; region; region = region->getParentRegion())
    if (auto found = models.find(region); found != models.end())
      return found->second.get();
  return nullptr;
}

Operation *BufferModel::lookUpSymbol(Operation *user, SymbolRefAttr name) {
  // MLIR's own search gives up at an unknown op, which might be a module.
  for (Operation *op = user->getParentOp(); op; op = op->getParentOp())
    if (op->hasTrait<OpTrait::SymbolTable>())
      return symbols.lookupSymbolIn(op, name);
  return nullptr;
}

FunctionOpInterface BufferModel::resolve(CallOpInterface call,
                                         Operation *user) {
  auto name = dyn_cast_if_present<SymbolRefAttr>(call.getCallableForCallee());
  return dyn_cast_if_present<FunctionOpInterface>(
      name ? lookUpSymbol(user ? user : call, name) : nullptr);
}

std::unique_ptr<FunctionModel> BufferModel::analyzeCopy(Region &body,
                                                        Operation *function) {
  auto model = std::make_unique<FunctionModel>();
  model->trace.body = &body;
  auto getCalleeSummary = [&](CallOpInterface call) -> const Summary & {
    return getSummary(resolve(call, function));
  };
  Tracer(model->trace, getCalleeSummary).run();
  return model;
}

const Summary &BufferModel::getSummary(Operation *callee) {
  auto [entry, isNew] = summaries.try_emplace(callee, Summary::unknown());
  auto function = dyn_cast_if_present<FunctionOpInterface>(callee);
  if (!isNew || !function)
    return entry->second;
  if (auto text = callee->getAttrOfType<StringAttr>(kSummaryAttr))
    entry->second = Summary::decode(text);
  else if (function.isExternal())
    entry->second = Summary::ofDeclaration(function.getNumArguments(),
                                           function.getNumResults());
  return entry->second;
}

bool BufferModel::trace(Region &body) {
  auto model = std::make_unique<FunctionModel>();
  model->trace.body = &body;
  auto ofCallee = std::bind_front(&BufferModel::getCalleeSummary, this);
  Tracer(model->trace, ofCallee).run();
  Summary summary = Summary::of(model->trace);
  models[&body] = std::move(model);
  if (getBody(dyn_cast<FunctionOpInterface>(body.getParentOp())) != &body)
    return false;
  return std::exchange(summaries[body.getParentOp()], summary) != summary;
}

/// Adds what only alarms need, and so need not settle in a recursion.
void BufferModel::completeSummary(Region &body) {
  Summary summary = getSummary(body.getParentOp());
  if (summary.isUnknown ||
      getBody(dyn_cast<FunctionOpInterface>(body.getParentOp())) != &body)
    return;
  Trace &traced = models[&body]->trace;
  auto ofCallee = std::bind_front(&BufferModel::getCalleeSummary, this);
  summarizeObligations(traced, ofCallee, symbols, summary);
  summarizeInitialization(traced, ofCallee, summary);
  summaries[body.getParentOp()] = std::move(summary);
}

/// Traces the bodies and all that they call, callees first.
void BufferModel::analyze(ArrayRef<Region *> bodies) {
  std::deque<CallNode> nodes(1);
  DenseMap<Region *, CallNode *> known;
  auto addCall = [&](CallNode &caller, Region *body) {
    if (!body || models.contains(body))
      return;
    CallNode *&callee = known[body];
    if (!callee)
      callee = &nodes.emplace_back(CallNode{body});
    caller.callees.push_back(callee);
  };
  for (Region *body : bodies)
    addCall(nodes.front(), body);
  for (size_t index = 1; index < nodes.size(); ++index)
    nodes[index].body->walk([&](CallOpInterface call) {
      addCall(nodes[index], getBody(resolve(call)));
    });

  for (auto group = llvm::scc_begin(&nodes.front()); !group.isAtEnd();
       ++group) {
    if (group.hasCycle())
      analyzeCycle(*group);
    else if (Region *body = group->front()->body)
      trace(*body);
    // What it does before it ends the program still counts for its callers.
    for (CallNode *node : *group)
      if (node->body && getSummary(node->body->getParentOp()).neverReturns)
        summaries[node->body->getParentOp()] = Summary::fatal();
      else if (node->body)
        completeSummary(*node->body);
  }
}

/// Starts from the guess that no call in the cycle returns, and widens it
/// until it holds.
void BufferModel::analyzeCycle(ArrayRef<CallNode *> cycle) {
  auto assume = [&](const Summary &summary) {
    for (CallNode *node : cycle)
      summaries[node->body->getParentOp()] = summary;
  };
  assume({.neverReturns = true});
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    bool changed = false;
    for (CallNode *node : cycle)
      changed |= trace(*node->body);
    if (changed)
      continue;
    if (llvm::none_of(cycle, [&](CallNode *node) {
          return getSummary(node->body->getParentOp()).neverReturns;
        }))
      return;
    break;
  }
  assume(Summary::unknown());
  for (CallNode *node : cycle)
    trace(*node->body);
}

std::string BufferModel::encodeSummary(FunctionOpInterface function) {
  if (Region *body = getBody(function); body && !models.contains(body))
    analyze(body);
  return getSummary(function).encode();
}

bool bufferlens::addsFault(const BufferModel &before,
                           const BufferModel &after) {
  llvm::SmallDenseMap<unsigned, int> growth;
  for (auto [model, sign] : {std::pair(&before, -1), std::pair(&after, 1)})
    for (const FunctionModel *function : model->getFunctions())
      for (const MemoryFault &fault : function->faults)
        growth[fault.kind] += sign;
  return llvm::any_of(growth, [](auto entry) { return entry.second > 0; });
}

template <typename T>
static void removeRepeats(SmallVector<T> &list) {
  llvm::SmallDenseSet<T, 8> seen;
  llvm::erase_if(list, [&](T item) { return !seen.insert(item).second; });
}

std::vector<Allocation> FunctionModel::getAllocations() const {
  llvm::MapVector<Value, Allocation, DenseMap<Value, unsigned>,
                  std::vector<std::pair<Value, Allocation>>>
      byOrigin;
  for (const Buffer &buffer : llvm::drop_begin(trace.buffers)) {
    Allocation &allocation =
        byOrigin
            .try_emplace(buffer.origin,
                         Allocation{buffer.origin, buffer.storage})
            .first->second;
    llvm::append_range(allocation.views, buffer.aliases);
    allocation.isReturned |= !buffer.returned.isNever();
    allocation.escapes |= buffer.isOpaque || !buffer.escaped.isNever();
    allocation.isCarried |= buffer.isCarried;
  }
  for (const Event &event : trace.events) {
    if (event.buffer == Trace::kElsewhere || event.action == Action::Allocate)
      continue;
    Allocation &allocation = byOrigin[trace.buffers[event.buffer].origin];
    (event.action == Action::Free ? allocation.frees : allocation.uses)
        .push_back(event.op);
  }
  for (const MemoryFault &fault : faults)
    if (fault.kind == MemoryFault::Leak)
      byOrigin[trace.events[fault.event].value].leaks = true;

  std::vector<Allocation> allocations;
  for (Allocation &allocation : llvm::make_second_range(byOrigin)) {
    removeRepeats(allocation.views);
    removeRepeats(allocation.uses);
    removeRepeats(allocation.frees);
    allocations.push_back(std::move(allocation));
  }
  return allocations;
}
