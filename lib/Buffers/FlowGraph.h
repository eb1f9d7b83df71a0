// One graph for a function's blocks and regions alike, with its loops.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/Operation.h"

#include <vector>

namespace bufferlens {

inline bool isBuffer(Value value) {
  return isa<BaseMemRefType>(value.getType());
}

class FlowGraph {
public:
  static constexpr unsigned kNone = ~0U;
  /// Regions, and loops, nested deeper than this are not followed.
  static constexpr unsigned kMaxNesting = 200;

  explicit FlowGraph(Region &body);

  struct Edge {
    unsigned target = 0;
    /// The region that it enters, if its source is a region branch.
    Region *region = nullptr;
    /// What it passes to each of the target's inputs; null where unknown.
    SmallVector<Value, 2> sources;
    bool leavesLoop = false;
  };

  /// What is around a node.
  struct Surroundings {
    /// The innermost op whose regions run in an unknown way.
    unsigned enclosure = kNone;
    /// The innermost op that is not modelled.
    Operation *unmodelled = nullptr;
  };

  /// A run of ops in one block.
  struct Node {
    Block::iterator begin;
    Block::iterator end;
    /// The op after them, if it does nothing but choose among the edges, or
    /// return.
    Operation *branch = nullptr;
    /// The arguments of its block, or the results of the op before it.
    ValueRange inputs;
    SmallVector<Edge, 2> edges;
    /// The innermost loop that holds it.
    unsigned loop = 0;
    Surroundings around;
    /// The enclosure whose regions this node stands for a choice among.
    unsigned opens = kNone;
    /// Its values may be used after their loop, as left by any iteration.
    bool isInCfg = false;
  };

  /// Loop 0 is the whole function.
  struct Loop {
    unsigned header = 0;
    unsigned parent = kNone;
    unsigned depth = 0;
    /// Its own nodes and the headers of its inner loops, each after its
    /// predecessors.
    SmallVector<unsigned> members;
    unsigned numExits = 0;
  };

  struct Enclosure {
    Operation *op;
    unsigned parent;
  };

  std::vector<Node> nodes;
  std::vector<Loop> loops;
  std::vector<Enclosure> enclosures;
  size_t numOps = 0;
  bool isTooDeep = false;
  /// Some loop has two entries.
  bool isIrreducible = false;

private:
  unsigned addNode(ValueRange inputs, Surroundings around);
  void addEdge(unsigned from, unsigned to, Region *region = nullptr,
               ValueRange operands = {}, ValueRange inputs = {});
  /// Returns the nodes that leave the region.
  SmallVector<unsigned> addRegion(Region &region, unsigned entry,
                                  unsigned depth);
  /// These return the node in which the op's block goes on.
  unsigned addRegionBranch(Operation *op, unsigned from, unsigned depth);
  unsigned addEnclosure(Operation *op, unsigned from, unsigned depth);
  void findLoops();
  void markExits(ArrayRef<unsigned> reachable);
};

} // namespace bufferlens
