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

/// Whether a value of this type cannot lead back to a buffer.
inline bool isPlainData(Type type) {
  return type.isIntOrIndexOrFloat() || isa<VectorType, ComplexType>(type);
}

class Tracer {
public:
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
    /// Those of them that `from` can let out of its loop in some iteration.
    Cond canLeave;
  };
  /// The latest run of an op whose regions run in an unknown way.
  struct EnclosureRun {
    unsigned begin = 0;
    /// The events of the op itself.
    EventId firstEvent = 0;
    EventId endEvent = 0;
  };
  struct LoopState {
    unsigned iteration = 0;
    /// The iterations have been followed; paths now take the first way out.
    bool isLeaving = false;
    /// Some iteration passes on other buffers than it got.
    bool carriesBuffers = false;
  };
  /// How the values that a loop carries differ after an iteration.
  struct Change {
    bool buffers = false;
    bool flags = false;
  };

  /// A buffer that a carried value may stand for, whichever iteration it is.
  struct Held {
    size_t slot;
    Value origin;
    /// Unless the loop made it.
    BufferId outer;
    const Elements *shown;
    /// Without the loop's own predicates.
    Cond when;
  };

  // TraceLoops.cpp: how often a loop is followed.
  void runLoop(unsigned loop);
  void beginLoopRun();
  void endLoopRun();
  /// A loop that carries buffers often treats its first iteration apart, as in
  /// `if (i != 0) free`, so that one is followed with its real numbers.
  static bool startsExactly(const Node &header) {
    return llvm::any_of(header.inputs, isBuffer);
  }
  SmallVector<Held> listHeld(unsigned header, unsigned loopBegin);
  static bool isCoveredBy(ArrayRef<Held> now, ArrayRef<Held> before);
  void forgetCarried(unsigned header, bool withBuffers);
  Change compareCarried(unsigned header, ArrayRef<Fact> before,
                        unsigned loopBegin);
  void leaveLoop(unsigned loop);

  // Tracer.cpp: nodes and edges.
  void runMembers(unsigned loop);
  void runNode(unsigned index);
  Fact mergeArrivals(ArrayRef<Arrival> arrivals, unsigned index, Value input,
                     bool isHeader);
  void runBranch(unsigned index);
  Cond findPathsThatCanLeave(const Node &node, Cond leaves);
  void follow(unsigned from, const Edge &edge, Cond when, Cond canLeave = {});
  void repeatAccesses(const EnclosureRun &run);
  void runReturn(Operation *op);
  bool isStopped();
  void buildTimelines();

  // TraceBranches.cpp: the paths that take each edge.
  SmallVector<Cond, 2> chooseEdges(const Node &node);
  SmallVector<Cond, 2> chooseCases(Value selector, ArrayRef<int64_t> cases);
  Cond runsAnotherIteration(LoopLikeOpInterface loop, unsigned iterations);

  // TraceScalars.cpp: conditions and the numbers that they test.
  Cond compare(arith::CmpIOp op);
  Cond isSameBuffer(const Targets &a, const Targets &b);
  std::optional<Cond> evaluateLogic(Operation *op);
  void defineScalars(Operation *op);
  Term newTerm(Trust trust, uint64_t inputs = 0);
  Term getTerm(Value value);
  Term getTermOrConstant(OpFoldResult number);
  Term combineTerms(ValueRange values);
  Term subtract(const Term &a, const Term &b, bool isSigned);
  Cond evaluateGuard(const Summary::Guard &guard, ValueRange arguments);
  Cond getTruth(Value value) { return getFact(value).truth; }
  Cond newChoice(Trust trust) { return trace.conditions.get({newTerm(trust)}); }
  Fact makeScalar(Value value, Term term);
  void narrow(Term &term, Value result);
  Fact makeFirstIndex(Value inductionVariable);

  // TraceEffects.cpp: what ops do to buffers.
  void runOp(Operation *op);
  bool runAlias(Operation *op);
  void runEffects(MemoryEffectOpInterface op);
  void runUndeclared(Operation *op);
  void runAssertion(Operation *op, Value predicate);
  void recordAbort(Operation *op, Cond when);
  void runDealloc(bufferization::DeallocOp op);
  void noteWhatIsUndeclared(Operation *op);
  void assume(const Targets &targets, Assumption assumption);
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
  Buffer &allocate(Storage storage, Value result);
  const Elements *keep(Elements elements);
  Fact makeUnknown(Value value, Trust trust);
  void addTargets(Targets &into, const Targets &from, Cond when);

  // TraceCalls.cpp: what a callee's summary says.
  void runCall(CallOpInterface call);
  void applyArgument(CallOpInterface call, Value argument,
                     const Summary::Argument &summary);
  void defineResult(CallOpInterface call, Value result,
                    const Summary::Result &summary, Assumption assumption);

  // Values.
  const Fact &getFact(Value value);
  Targets getTargets(Value value);
  void define(Value value, Fact fact);

  Trace &trace;
  GetSummary getSummary;
  DenseSet<BufferId> written;
  FlowGraph graph;

  DenseMap<Value, Fact> facts;
  /// Values that were used before their definition.
  DenseSet<Value> usedEarly;
  DenseMap<Attribute, BufferId> globals;
  DenseMap<std::tuple<unsigned, unsigned, unsigned>, Term> differences;
  unsigned numTerms = 0;

  std::vector<SmallVector<Arrival, 0>> waiting;
  std::vector<LoopState> loopStates;
  std::vector<EnclosureRun> enclosureRuns;
  /// The first event of the latest op.
  EventId firstEventOfOp = 0;
  /// The earliest birth of a buffer freed since the current iteration began.
  unsigned oldestFreed = ~0U;

  const Node *current = nullptr;
  /// The paths that reach the current op.
  Cond path;
  unsigned time = 0;
  unsigned loopRun = 0;
  size_t budget = 0;
};

} // namespace bufferlens
