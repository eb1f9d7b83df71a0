#include "Buffers/Bounds.h"

#include "Buffers/Indexing.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace bufferlens;
using Position = Iteration::Position;

/// The iterations that are tried for one index, in each of the two passes.
static constexpr unsigned kMaxTries = 64;
/// The same for a whole function, and how many more each access adds.
static constexpr size_t kBaseBudget = 20000;
static constexpr size_t kBudgetPerAccess = 8;

namespace {
/// An op is in bounds if `0 <= first` and `last < size`, or it spans nothing.
struct Demand {
  /// The index that is out of bounds, if one surely is.
  std::optional<Number> findExcess() const;
  CounterSet getCounters() const {
    return span.first.counters | span.count.counters | size.counters;
  }

  IndexSpan span;
  Number size;
};
using GetDemand = function_ref<Demand(Iteration &)>;

/// Looks for an iteration in which one demand of one op is not met.
class Search {
public:
  Search(Operation *op, const LoopNest &nest, GetDemand getDemand,
         Reachability &reachability, size_t &budget)
      : op(op), nest(nest), getDemand(getDemand), reachability(reachability),
        budget(budget) {}

  std::optional<OutOfBounds> run();

private:
  bool isExceededAt(const Position &position);
  void tryAround(const Position &position);
  void confirm(const Position &position);
  Position approachBoundary(Position position);
  void tryPositions(CounterSet counters, unsigned depth);

  Operation *op;
  const LoopNest &nest;
  GetDemand getDemand;
  Reachability &reachability;
  size_t &budget;

  CounterSet relevant = 0;
  bool needsMoreTries = false;
  /// A guard kept out an iteration that would have failed.
  bool isGuarded = false;
  std::optional<OutOfBounds> found;
};
} // namespace

std::optional<Number> Demand::findExcess() const {
  if (span.count.getConstant().value_or(1) <= 0)
    return std::nullopt;
  auto isOutside = [&](const Number &index, int64_t slack) {
    return index.getConstant().value_or(0) < 0 ||
           (index - size).getConstant().value_or(-1) >= slack;
  };
  if (Number last = span.getLast(); isOutside(last, 0))
    return last;
  // A slice that may be empty may start at the very end.
  if (isOutside(span.first, span.count.getConstant() ? 0 : 1))
    return span.first;
  return std::nullopt;
}

bool Search::isExceededAt(const Position &position) {
  if (budget == 0)
    return false;
  --budget;
  Iteration iteration(nest, position);
  Demand demand = getDemand(iteration);
  relevant |= demand.getCounters();
  needsMoreTries |= demand.span.first.isIrregular;
  return demand.findExcess().has_value();
}

void Search::confirm(const Position &position) {
  Iteration iteration(nest, position);
  // How far a loop goes past its first iteration may be up to the caller.
  for (auto [counter, at] : llvm::enumerate(position))
    if (at != 0 && at != -1 && !iteration.getBounds(counter).count())
      return;
  Demand demand = getDemand(iteration);
  // A slice of a size that is not known may be empty in just this iteration.
  if (!demand.span.count.getConstant() &&
      demand.span.count.hasSymbolOf(demand.getCounters()))
    return;
  Reach reach = reachability.find(op, iteration, demand.getCounters());
  if (!reach)
    return;
  found = OutOfBounds{.op = op,
                      .index = *demand.findExcess(),
                      .size = demand.size,
                      .condition = reach.condition};
  for (auto [index, counter] : llvm::enumerate(nest.counters))
    if (demand.getCounters() >> index & 1)
      found->iteration.emplace_back(counter, iteration.getCounter(index));
}

/// Bisects each loop for the iteration that only just fails. It is the one that
/// a guard which is off by one lets through, and the first to go wrong.
Position Search::approachBoundary(Position position) {
  for (unsigned counter = 0; counter < position.size(); ++counter) {
    std::optional<int64_t> count =
        relevant >> counter & 1
            ? Iteration(nest, position).getBounds(counter).count()
            : std::nullopt;
    if (!count || *count == 0)
      continue;
    int64_t &at = position[counter];
    int64_t bad = at < 0 ? *count + at : at;
    int64_t good = at < 0 ? -1 : *count;
    while (good - bad > 1 || bad - good > 1) {
      at = bad + (good - bad) / 2;
      (isExceededAt(position) ? bad : good) = at;
    }
    at = bad;
  }
  return position;
}

void Search::tryAround(const Position &position) {
  if (found || !isExceededAt(position))
    return;
  bool isFirst = llvm::count(position, 0) == std::ssize(position);
  if (isFirst)
    confirm(position);
  if (!found && !std::exchange(isGuarded, true))
    confirm(approachBoundary(position));
  if (!found && !isFirst)
    confirm(position);
}

/// Tries the first and the last `depth` iterations of each counter.
void Search::tryPositions(CounterSet counters, unsigned depth) {
  for (unsigned number = 1; number < kMaxTries && !found; ++number) {
    Position position(nest.counters.size());
    unsigned rest = number;
    for (auto [counter, at] : llvm::enumerate(position)) {
      if (!(counters >> counter & 1))
        continue;
      int64_t digit = rest % (2 * depth);
      at = digit % 2 ? -1 - digit / 2 : digit / 2;
      rest /= 2 * depth;
    }
    if (rest != 0)
      return;
    tryAround(position);
  }
}

std::optional<OutOfBounds> Search::run() {
  tryAround(Position(nest.counters.size()));
  tryPositions(relevant, 1);
  // Another loop may have to be further on for the op to run at all.
  if (isGuarded)
    tryPositions(~CounterSet{0}, 1);
  if (int count = llvm::popcount(relevant);
      count != 0 && (needsMoreTries || isGuarded))
    tryPositions(relevant, count == 1 ? kMaxTries / 2 : count == 2 ? 4 : 2);
  return found;
}

/// The number of elements, if at most one size is a symbol.
static Number countElements(Value shaped, Iteration &iteration) {
  Number count = 1;
  auto type = cast<ShapedType>(shaped.getType());
  for (unsigned dimension = 0; dimension < type.getRank(); ++dimension) {
    Number size = iteration.getSize(shaped, dimension);
    CounterSet counters = count.counters | size.counters;
    if (count.getConstant())
      std::swap(count, size);
    count = count * size.constant;
    count.overflows |= !size.getConstant();
    count.counters = counters;
  }
  return count;
}

/// The elements from the first that strided indices name to the last.
static IndexSpan flatten(Number offset, ArrayRef<IndexSpan> spans,
                         ArrayRef<int64_t> strides) {
  IndexSpan flat{std::move(offset)};
  for (auto [span, stride] : llvm::zip(spans, strides)) {
    flat.first = flat.first + span.first * stride;
    flat.count = flat.count + (span.count - 1) * stride;
    flat.first.overflows |=
        stride < 0 || span.count.getConstant().value_or(0) <= 0;
  }
  return flat;
}

namespace {
class BoundsChecker {
public:
  explicit BoundsChecker(Trace &trace) : reachability(trace) {}

  void visit(Operation *op);

  std::vector<OutOfBounds> faults;

private:
  bool check(Operation *op, Value base, OutOfBounds::Unit unit,
             unsigned dimension, GetDemand getDemand);
  void checkIndices(Operation *op, const Indexing &indexing);
  void checkView(memref::ViewOp view);
  void checkReinterpretation(memref::ReinterpretCastOp view);

  Reachability reachability;
  size_t budget = kBaseBudget;
  Block *blockOfNest = nullptr;
  std::optional<LoopNest> nest;
};
} // namespace

bool BoundsChecker::check(Operation *op, Value base, OutOfBounds::Unit unit,
                          unsigned dimension, GetDemand getDemand) {
  if (std::exchange(blockOfNest, op->getBlock()) != op->getBlock())
    nest.emplace(op);
  budget += kBudgetPerAccess;
  std::optional<OutOfBounds> fault =
      Search(op, *nest, getDemand, reachability, budget).run();
  if (!fault)
    return false;
  fault->base = base;
  fault->unit = unit;
  fault->dimension = dimension;
  faults.push_back(std::move(*fault));
  return true;
}

void BoundsChecker::checkIndices(Operation *op, const Indexing &indexing) {
  if (indexing.isMasked)
    return;
  Value base = indexing.base;
  unsigned rank = indexing.getType().getRank();
  for (unsigned dimension = 0; dimension < rank; ++dimension) {
    auto getDemand = [&](Iteration &iteration) {
      IndexSpan span = indexing.getSpan(dimension, iteration);
      if (indexing.runsOn && dimension == rank - 1)
        span.count = 1;
      return Demand{span, iteration.getSize(base, dimension)};
    };
    if (!indexing.isClipped(dimension) &&
        check(op, base, OutOfBounds::Index, dimension, getDemand))
      return;
  }
  if (!indexing.runsOn || !hasIdentityLayout(base.getType()))
    return;
  SmallVector<int64_t> strides =
      cast<MemRefType>(base.getType()).getStridesAndOffset().first;
  check(op, base, OutOfBounds::Element, 0, [&](Iteration &iteration) {
    SmallVector<IndexSpan, 4> spans;
    for (unsigned dimension = 0; dimension < rank; ++dimension)
      spans.push_back(indexing.getSpan(dimension, iteration));
    return Demand{flatten(0, spans, strides), countElements(base, iteration)};
  });
}

void BoundsChecker::checkView(memref::ViewOp view) {
  Type element = view.getType().getElementType();
  // How narrower elements are packed is up to the lowering.
  if (!element.isIntOrFloat() || element.getIntOrFloatBitWidth() % 8 != 0)
    return;
  check(view, view.getSource(), OutOfBounds::Byte, 0,
        [&](Iteration &iteration) {
          return Demand{{iteration.get(view.getByteShift()),
                         countElements(view, iteration) *
                             (element.getIntOrFloatBitWidth() / 8)},
                        iteration.getSize(view.getSource(), 0)};
        });
}

/// It counts from the start of the allocation, which must be in sight.
void BoundsChecker::checkReinterpretation(memref::ReinterpretCastOp view) {
  Value source = stripViews(view.getSource(), llvm::IsaPred<memref::CastOp>);
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(
          source.getDefiningOp()) ||
      !hasIdentityLayout(source.getType()) ||
      view.getStaticOffsets().size() != 1)
    return;
  check(view, source, OutOfBounds::Element, 0, [&](Iteration &iteration) {
    SmallVector<IndexSpan, 4> spans;
    SmallVector<int64_t> strides;
    for (auto [size, stride] :
         llvm::zip(view.getMixedSizes(), view.getMixedStrides())) {
      spans.push_back({0, iteration.get(size)});
      strides.push_back(iteration.get(stride).getConstant().value_or(-1));
    }
    return Demand{
        flatten(iteration.get(view.getMixedOffsets().front()), spans, strides),
        countElements(source, iteration)};
  });
}

void BoundsChecker::visit(Operation *op) {
  // The verifier has checked a slice whose numbers are all static.
  unsigned shapedOperands = isa<tensor::InsertSliceOp>(op) ? 2 : 1;
  if (isa<memref::SubViewOp, tensor::ExtractSliceOp, tensor::InsertSliceOp>(
          op) &&
      op->getNumOperands() == shapedOperands &&
      cast<ShapedType>(op->getOperands().back().getType()).hasStaticShape())
    return;
  if (std::optional<Indexing> indexing = Indexing::of(op))
    checkIndices(op, *indexing);
  else if (auto view = dyn_cast<memref::ViewOp>(op))
    checkView(view);
  else if (auto cast = dyn_cast<memref::ReinterpretCastOp>(op))
    checkReinterpretation(cast);
}

std::vector<OutOfBounds> bufferlens::findOutOfBounds(Trace &trace) {
  if (trace.limit == Limit::Nesting)
    return {};
  BoundsChecker checker(trace);
  trace.body->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<OpTrait::IsIsolatedFromAbove>())
      return WalkResult::skip();
    checker.visit(op);
    return WalkResult::advance();
  });
  if (checker.faults.empty())
    return {};
  DenseSet<Value> bases;
  for (const OutOfBounds &fault : checker.faults)
    bases.insert(fault.base);
  for (Buffer &buffer : llvm::drop_begin(trace.buffers))
    buffer.isFaulty |= bases.contains(buffer.origin) ||
                       llvm::any_of(buffer.aliases,
                                    [&](Value v) { return bases.contains(v); });
  return std::move(checker.faults);
}
