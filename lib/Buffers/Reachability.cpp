#include "Buffers/Reachability.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"

using namespace bufferlens;

/// In a function with more, an op is not known to be reached.
static constexpr size_t kMaxExits = 256;

/// Nothing but its name says that an op or a callee does not return.
static bool seemsToEndProgram(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  if (op->getNumResults() != 0 || (!call && op->isRegistered()))
    return false;
  StringRef name = call ? call.getCallee() : op->getName().getStringRef();
  static constexpr llvm::StringLiteral kWords[] = {
      "abort", "assert", "error", "exit", "fail", "panic", "throw", "trap"};
  return llvm::any_of(
      kWords, [&](StringRef word) { return name.contains_insensitive(word); });
}

/// Whether it compares what the trip count of one of `counters` depends on, and
/// so may rule out the iteration.
static bool limitsTripCount(Value predicate, Iteration &iteration,
                            CounterSet counters) {
  auto test = predicate.getDefiningOp<arith::CmpIOp>();
  if (!test)
    return false;
  Number tested = iteration.get(test.getLhs()) - iteration.get(test.getRhs());
  for (unsigned counter = 0; counter < iteration.position.size(); ++counter) {
    if (!(counters >> counter & 1))
      continue;
    Iteration::Bounds bounds = iteration.getBounds(counter);
    Number length = bounds.upper - bounds.lower;
    for (const Number::Symbol &a : length.symbols)
      for (const Number::Symbol &b : tested.symbols)
        if (a.value == b.value && a.dimension == b.dimension)
          return true;
  }
  return false;
}

ArrayRef<Reachability::Exit> Reachability::getExits() {
  if (exits)
    return *exits;
  exits.emplace();
  trace.body->walk([&](Operation *op) {
    auto assertion = dyn_cast<cf::AssertOp>(op);
    auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
    if (assertion && !matchPattern(assertion.getArg(), m_Zero()))
      exits->push_back({op, assertion.getArg(), true});
    else if (!assertion && !seemsToEndProgram(op))
      return;
    else if (branch)
      exits->push_back({branch, branch.getCondition(),
                        op->getParentRegion() == &branch.getElseRegion()});
    else
      exits->push_back({op, nullptr, true});
  });
  return *exits;
}

bool Reachability::passesExits(Operation *op, Iteration &iteration,
                               CounterSet counters, Reach &reach) {
  if (getExits().size() > kMaxExits)
    return false;
  ArrayRef<Counter> loops = iteration.nest.counters;
  for (const Exit &exit : getExits()) {
    Operation *beside = exit.op->getBlock()->findAncestorOpInBlock(*op);
    bool isBefore = beside && exit.op->isBeforeInBlock(beside);
    bool isInLoop = !loops.empty() && loops.front().loop->isAncestor(exit.op);
    if (!isBefore && !isInLoop)
      continue;
    if (!beside || !exit.predicate)
      return false;
    // One that comes later may have ended an earlier iteration.
    Number holds = iteration.get(exit.predicate);
    if (holds.is(exit.goesOnIf))
      continue;
    if (holds.getConstant() || (holds.counters & counters) ||
        limitsTripCount(exit.predicate, iteration, counters))
      return false;
    reach.condition = reach.condition ? reach.condition : exit.op;
  }
  return true;
}

/// Whether some input leads from one block into another.
bool Reachability::canEnter(Block *block, Block *from) {
  auto getPaths = [&](Block *of) {
    auto ends = trace.endsByBlock.find(of);
    return ends == trace.endsByBlock.end()
               ? Cond()
               : trace.blockEnds[ends->second.front()].reach;
  };
  Cond inside = getPaths(block);
  Cond outside = from == &trace.body->front() ? Cond::always() : getPaths(from);
  return !inside.isNever() &&
         trace.conditions.findWitness(inside, outside | inside);
}

/// 1 if the op enters `region`, and 0 if it does not. None if it is no `if`.
static std::optional<Number> evaluateBranch(Operation *op, Region *region,
                                            Iteration &iteration) {
  Number holds = 1;
  if (auto branch = dyn_cast<scf::IfOp>(op)) {
    holds = iteration.get(branch.getCondition());
  } else if (auto affine = dyn_cast<affine::AffineIfOp>(op)) {
    IntegerSet set = affine.getIntegerSet();
    for (auto [constraint, isEquality] :
         llvm::zip(set.getConstraints(), set.getEqFlags())) {
      Number value =
          iteration.get(constraint, set.getNumDims(), op->getOperands());
      holds.counters |= value.counters;
      if (!value.getConstant()) {
        holds.overflows = true;
      } else if (isEquality ? value.constant != 0 : value.constant < 0) {
        holds = 0;
        break;
      }
    }
  } else {
    return std::nullopt;
  }
  return region->getRegionNumber() == 0 ? holds : Number(1) - holds;
}

static bool hasIteration(Iteration &iteration, unsigned counter,
                         CounterSet counters, Reach &reach) {
  Iteration::Bounds bounds = iteration.getBounds(counter);
  int64_t at = iteration.position[counter];
  if (std::optional<int64_t> count = bounds.count())
    return at < *count && -at <= *count;
  Number length = bounds.upper - bounds.lower;
  bool isAtEnd = at == 0 || at == -1;
  if (length.getConstant())
    return at == 0;
  CounterSet outer = counters & ((CounterSet{1} << counter) - 1);
  bool isClamped = llvm::any_of(
      length.symbols, [](const auto &symbol) { return symbol.isClamped; });
  // A minimum may never get past the lower bound.
  if ((length.counters & outer) || (isClamped && length.constant < 0) ||
      (!isAtEnd && (length.overflows || isClamped)))
    return false;
  reach.condition = iteration.nest.counters[counter].loop;
  return true;
}

Reach Reachability::find(Operation *op, Iteration &iteration,
                         CounterSet counters) {
  Reach reach;
  for (unsigned counter = 0; counter < iteration.position.size(); ++counter)
    if (!hasIteration(iteration, counter, counters, reach))
      return {};
  Operation *branch = nullptr;
  for (Block *block = op->getBlock();;) {
    Region *region = block->getParent();
    Operation *parent = region->getParentOp();
    if (!block->isEntryBlock()) {
      if (counters || !canEnter(block, &region->front()))
        return {};
      Block *only = block->getSinglePredecessor();
      auto jump = only ? dyn_cast<cf::CondBranchOp>(only->back()) : nullptr;
      if (jump &&
          iteration.get(jump.getCondition()).is(jump.getTrueDest() != block))
        return {};
      branch = branch ? branch : &region->front().back();
    }
    if (region == trace.body)
      break;
    bool alwaysEnters =
        iteration.nest.getCountersOf(parent) ||
        isa<memref::AllocaScopeOp, scf::ExecuteRegionOp, scf::InParallelOp>(
            parent) ||
        (isa<scf::WhileOp>(parent) && region->getRegionNumber() == 0);
    std::optional<Number> enters =
        alwaysEnters ? Number(1) : evaluateBranch(parent, region, iteration);
    if (!enters || !enters->is(1)) {
      CounterSet tested = enters ? enters->counters : ~CounterSet{0};
      if ((enters && enters->is(0)) || (tested & counters) ||
          (isa<scf::IfOp>(parent) &&
           limitsTripCount(parent->getOperand(0), iteration, counters)) ||
          !canEnter(&region->front(), parent->getBlock()))
        return {};
      branch = branch ? branch : parent;
    }
    block = parent->getBlock();
  }
  reach.condition = branch ? branch : reach.condition;
  reach.isReached = passesExits(op, iteration, counters, reach);
  return reach;
}

bool Reachability::isReachedAtAll(Operation *op) {
  LoopNest nest(op);
  Iteration first(nest, 0);
  Iteration last(nest, -1);
  return find(op, first, 0) || find(op, last, 0);
}
