#include "Buffers/FlowGraph.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "Dialects/OpKnowledge.h"

#include <numeric>

using namespace bufferlens;

/// Whether its regions run one at a time, before it ends, as it declares.
static bool isPlainRegionBranch(Operation *op) {
  if (!isa<RegionBranchOpInterface>(op) ||
      op->hasTrait<OpTrait::HasParallelRegion>())
    return false;
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "async" || dialect == "acc" || dialect == "omp" ||
      (dialect != "scf" && !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>()))
    return false;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.empty() ||
          (block.hasNoSuccessors() &&
           !isa<RegionBranchTerminatorOpInterface>(block.back())))
        return false;
  return true;
}

/// False for a nested function, or a payload that only computes.
static bool hasRegionsToFollow(Operation *op) {
  if (op->getNumRegions() == 0 || isa<FunctionOpInterface>(op) ||
      op->hasTrait<OpTrait::SymbolTable>())
    return false;
  if (isPlainRegionBranch(op))
    return true;
  // A tensor that the payload reads may live in one of the op's buffers.
  bool hasBuffers = llvm::any_of(op->getOperands(), isBuffer);
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      if (inner.getNumRegions() != 0 ||
          (hasBuffers &&
           llvm::any_of(inner.getOperandTypes(), llvm::IsaPred<TensorType>)) ||
          llvm::any_of(inner.getOperands(), isBuffer) ||
          !isMemoryEffectFree(&inner))
        return true;
  return false;
}

static FlowGraph::Surroundings enter(Operation *op,
                                     FlowGraph::Surroundings around) {
  if (!isa<func::FuncOp>(op) && !isModelled(op))
    around.unmodelled = op;
  return around;
}

FlowGraph::FlowGraph(Region &body) {
  addRegion(body, addNode(body.getArguments(), enter(body.getParentOp(), {})),
            0);
  findLoops();
}

unsigned FlowGraph::addNode(ValueRange inputs, Surroundings around) {
  nodes.push_back({.inputs = inputs, .around = around});
  return nodes.size() - 1;
}

void FlowGraph::addEdge(unsigned from, unsigned to, Region *region,
                        ValueRange operands, ValueRange inputs) {
  Edge edge{to, region};
  edge.sources.resize(nodes[to].inputs.size());
  for (auto [operand, input] : llvm::zip(operands, inputs)) {
    auto argument = dyn_cast<BlockArgument>(input);
    unsigned index = argument ? argument.getArgNumber()
                              : cast<OpResult>(input).getResultNumber();
    if (index < edge.sources.size() && isBuffer(operand) == isBuffer(input))
      edge.sources[index] = operand;
  }
  nodes[from].edges.push_back(std::move(edge));
}

SmallVector<unsigned> FlowGraph::addRegion(Region &region, unsigned entry,
                                           unsigned depth) {
  if (depth > kMaxNesting) {
    isTooDeep = true;
    return {};
  }
  llvm::SmallDenseMap<Block *, unsigned> starts{{&region.front(), entry}};
  for (Block &block : llvm::drop_begin(region))
    starts[&block] = addNode(block.getArguments(), nodes[entry].around);

  SmallVector<unsigned> exits;
  for (Block &block : region) {
    unsigned node = 0;
    auto startNode = [&](unsigned index, Block::iterator at) {
      node = index;
      nodes[node].begin = at;
      nodes[node].end = block.end();
      nodes[node].isInCfg = starts.size() > 1;
    };
    startNode(starts[&block], block.begin());
    for (Operation &op : block) {
      ++numOps;
      if (hasRegionsToFollow(&op))
        startNode(isPlainRegionBranch(&op) ? addRegionBranch(&op, node, depth)
                                           : addEnclosure(&op, node, depth),
                  std::next(op.getIterator()));
    }
    if (block.empty() || block.hasNoSuccessors()) {
      exits.push_back(node);
      if (depth == 0 && !block.empty() && block.back().getNumRegions() == 0 &&
          block.back().hasTrait<OpTrait::ReturnLike>()) {
        nodes[node].branch = &block.back();
        nodes[node].end = block.back().getIterator();
      }
      continue;
    }
    auto branch = dyn_cast<BranchOpInterface>(block.back());
    if (branch && branch->getNumResults() + branch->getNumRegions() == 0) {
      nodes[node].branch = branch;
      nodes[node].end = branch->getIterator();
    }
    for (auto [index, next] : llvm::enumerate(block.getSuccessors())) {
      if (!starts.contains(next))
        continue;
      if (!nodes[node].branch) {
        addEdge(node, starts[next]);
        continue;
      }
      SuccessorOperands passed = branch.getSuccessorOperands(index);
      addEdge(
          node, starts[next], nullptr, passed.getForwardedOperands(),
          next->getArguments().drop_front(passed.getProducedOperandCount()));
    }
  }
  return exits;
}

unsigned FlowGraph::addRegionBranch(Operation *op, unsigned from,
                                    unsigned depth) {
  auto branch = cast<RegionBranchOpInterface>(op);
  nodes[from].branch = op;
  nodes[from].end = op->getIterator();
  Surroundings around = nodes[from].around;
  unsigned after = addNode(op->getResults(), around);
  for (Region &region : op->getRegions())
    addNode(region.getArguments(), enter(op, around));
  auto getEntry = [&](Region *region) {
    return region && !region->empty() ? after + 1 + region->getRegionNumber()
                                      : after;
  };
  auto connect = [&](unsigned node, RegionBranchPoint point) {
    SmallVector<RegionSuccessor, 2> successors;
    branch.getSuccessorRegions(point, successors);
    for (RegionSuccessor next : successors)
      addEdge(node, getEntry(next.getSuccessor()), next.getSuccessor(),
              branch.getSuccessorOperands(point, next),
              next.getSuccessorInputs());
  };
  connect(from, RegionBranchPoint::parent());
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    for (unsigned exit : addRegion(region, getEntry(&region), depth + 1)) {
      if (nodes[exit].begin == nodes[exit].end)
        continue;
      Operation *terminator = &*--nodes[exit].end;
      nodes[exit].branch = terminator;
      connect(exit, cast<RegionBranchTerminatorOpInterface>(terminator));
    }
  }
  return after;
}

/// The regions may run in any order and any number of times, which is a loop
/// around a choice among them.
unsigned FlowGraph::addEnclosure(Operation *op, unsigned from, unsigned depth) {
  nodes[from].end = std::next(op->getIterator());
  Surroundings outer = nodes[from].around;
  unsigned inner = enclosures.size();
  enclosures.push_back({op, outer.enclosure});
  unsigned choice = addNode({}, outer);
  unsigned after = addNode({}, outer);
  nodes[choice].opens = inner;
  addEdge(from, choice);
  addEdge(choice, after);
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    unsigned entry =
        addNode(region.getArguments(), enter(op, {inner, outer.unmodelled}));
    addEdge(choice, entry);
    for (unsigned exit : addRegion(region, entry, depth + 1))
      addEdge(exit, choice);
  }
  return after;
}

void FlowGraph::findLoops() {
  // A depth-first search. A node's descendants are numbered first..last.
  std::vector<unsigned> first(nodes.size(), kNone);
  std::vector<unsigned> last(nodes.size(), kNone);
  std::vector<SmallVector<unsigned, 2>> predecessors(nodes.size());
  SmallVector<unsigned> preorder{0};
  SmallVector<unsigned> postorder;
  SmallVector<std::pair<unsigned, unsigned>> stack{{0, 0}};
  first[0] = 0;
  while (!stack.empty()) {
    auto [node, done] = stack.back();
    if (done == nodes[node].edges.size()) {
      last[node] = preorder.size() - 1;
      postorder.push_back(node);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    // Last edge first, so that the reverse postorder follows the text.
    unsigned next = nodes[node].edges.rbegin()[done].target;
    predecessors[next].push_back(node);
    if (first[next] == kNone) {
      first[next] = preorder.size();
      preorder.push_back(next);
      stack.emplace_back(next, 0);
    }
  }

  // Inner loops first; each is then merged into its header.
  std::vector<unsigned> merged(nodes.size());
  std::iota(merged.begin(), merged.end(), 0);
  auto find = [&](unsigned node) {
    while (merged[node] != node)
      node = merged[node] = merged[merged[node]];
    return node;
  };
  loops.emplace_back();
  for (unsigned header : llvm::reverse(preorder)) {
    auto isBelow = [&](unsigned node) {
      return first[header] <= first[node] && first[node] <= last[header];
    };
    SmallVector<unsigned> work(
        llvm::make_filter_range(predecessors[header], isBelow));
    if (work.empty())
      continue;
    unsigned loop = loops.size();
    loops.push_back({.header = header, .parent = 0});
    nodes[header].loop = loop;
    while (!work.empty()) {
      unsigned node = find(work.pop_back_val());
      isIrreducible |= !isBelow(node);
      if (node == header || !isBelow(node))
        continue;
      merged[node] = header;
      (nodes[node].loop ? loops[nodes[node].loop].parent : nodes[node].loop) =
          loop;
      llvm::append_range(work, predecessors[node]);
    }
  }

  for (unsigned node : llvm::reverse(postorder)) {
    Loop &loop = loops[nodes[node].loop];
    loop.members.push_back(node);
    if (nodes[node].loop != 0 && loop.header == node) {
      loops[loop.parent].members.push_back(node);
      loop.depth = loops[loop.parent].depth + 1;
      isTooDeep |= loop.depth > kMaxNesting;
    }
  }
  if (!isTooDeep)
    markExits(preorder);
}

void FlowGraph::markExits(ArrayRef<unsigned> reachable) {
  for (unsigned node : reachable)
    for (Edge &edge : nodes[node].edges) {
      unsigned from = nodes[node].loop;
      unsigned to = nodes[edge.target].loop;
      while (from != to) {
        if (loops[to].depth > loops[from].depth) {
          to = loops[to].parent;
          continue;
        }
        edge.leavesLoop = true;
        ++loops[from].numExits;
        from = loops[from].parent;
      }
    }
}
