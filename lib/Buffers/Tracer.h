// Runs a function on all of its paths at once, and writes its trace.
#pragma once

#include "Buffers/FlowGraph.h"
#include "Buffers/Summary.h"
#include "Buffers/Trace.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace bufferlens {

class Tracer {
public:
  using GetSummary = function_ref<const Summary &(CallOpInterface)>;

  Tracer(Trace &trace, GetSummary getSummary)
      : trace(trace), getSummary(getSummary), graph(*trace.body) {}
  void run();

private:
  using Node = FlowGraph::Node;
  using Edge = FlowGraph::Edge;

  /// What is known of a value: of a memref, an `i1`, or anything else.
  struct Fact {
    Targets targets;
    Cond truth;
    Term term;
  };
  /// Paths that wait at a node, with what they pass to its inputs.
  struct Arrival {
    unsigned from;
    Cond when;
    SmallVector<std::optional<Fact>, 0> facts;
  };
  struct LoopState {
    unsigned trip = 0;
    /// The trips have been followed; paths now take the first way out.
    bool isLeaving = false;
    /// The function's inputs decide how many trips it makes.
    bool isCountFree = false;
  };
  /// How the values that a loop carries differ after a trip.
  struct Change {
    bool buffers = false;
    bool flags = false;
  };

  // Tracer.cpp: nodes, edges and loops.
  void runMembers(unsigned loop);
  void runLoop(unsigned loop);
  Change compareCarried(unsigned header, ArrayRef<Fact> before,
                        unsigned loopBegin);
  void leaveLoop(unsigned loop);
  void runNode(unsigned index);
  Fact mergeArrivals(ArrayRef<Arrival> arrivals, unsigned index, Value input,
                     bool isHeader);
  void runBranch(unsigned index);
  void follow(unsigned from, const Edge &edge, Cond when);
  void runReturn(Operation *op);
  bool isStopped();
  void buildTimelines();

  // TraceScalars.cpp: conditions and the numbers that they test.
  SmallVector<Cond, 2> chooseEdges(const Node &node);
  SmallVector<Cond, 2> chooseCases(Value selector, ArrayRef<int64_t> cases);
  Cond runsAnotherTrip(LoopLikeOpInterface loop, unsigned trips);
  Cond compare(arith::CmpIOp op);
  Cond isSameBuffer(const Targets &a, const Targets &b);
  std::optional<Cond> evaluateLogic(Operation *op);
  void defineScalars(Operation *op);
  Term newTerm(Trust trust, uint64_t inputs = 0);
  Term getTerm(Value value);
  Term combineTerms(ValueRange values);
  Term subtract(const Term &a, const Term &b, bool isSigned);
  Cond getTruth(Value value) { return getFact(value).truth; }
  Cond newChoice(Trust trust) { return trace.conditions.get({newTerm(trust)}); }
  Fact makeScalar(Value value, const Term &term);

  // TraceEffects.cpp: what ops do to buffers.
  void runOp(Operation *op);
  bool runAlias(Operation *op);
  void runEffects(MemoryEffectOpInterface op);
  void runUndeclared(Operation *op);
  void runCall(CallOpInterface call);
  void runDealloc(bufferization::DeallocOp op);
  void applyUses(Operation *op, const Targets &targets, Value value,
                 unsigned uses);
  void record(Action action, Operation *op, Value value, const Targets &targets,
              bool isDefinite = true);
  void record(Action action, Operation *op, Value value,
              bool isDefinite = true) {
    record(action, op, value, getTargets(value), isDefinite);
  }
  void touchElsewhere(Operation *op, unsigned uses);
  void mark(const Targets &targets, bool Buffer::*flag);
  Fact newBuffer(Storage storage, Value origin);
  void allocate(Storage storage, Value result);
  Fact makeUnknown(Value value, Trust trust);
  void addTargets(Targets &into, const Targets &from, Cond when);

  // Values.
  const Fact &getFact(Value value);
  Targets getTargets(Value value);
  void define(Value value, Fact fact);

  Trace &trace;
  GetSummary getSummary;
  FlowGraph graph;

  DenseMap<Value, Fact> facts;
  /// Values that were used before their definition.
  DenseSet<Value> usedEarly;
  DenseMap<Attribute, BufferId> globals;
  DenseMap<std::tuple<unsigned, unsigned, unsigned>, Term> differences;
  unsigned numTerms = 0;

  std::vector<SmallVector<Arrival, 0>> waiting;
  std::vector<LoopState> loopStates;
  /// When each enclosure was last entered.
  std::vector<unsigned> enclosureBegins;
  /// The earliest birth of a buffer freed since the current trip began.
  unsigned oldestFreed = ~0U;

  const Node *current = nullptr;
  /// The paths that reach the current op.
  Cond path;
  unsigned time = 0;
  unsigned loopRun = 0;
  size_t budget = 0;
};

} // namespace bufferlens
