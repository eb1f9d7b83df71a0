#include "Buffers/Coverage.h"

#include "Buffers/Indexing.h"

#include <numeric>

using namespace bufferlens;

namespace {
/// The indices of a span over all iterations.
struct Sweep {
  IndexRange range;
  /// Those that it moves with.
  CounterSet counters = 0;
  bool isExact = true;
};
} // namespace

static std::optional<Sweep> sweep(const IndexSpan &span, Iteration &iteration) {
  std::optional<int64_t> count = span.count.getConstant();
  if (!count || *count <= 0 || span.step <= 0 || span.first.overflows)
    return std::nullopt;
  Sweep result;
  Number first = span.first.constant;
  // Each is a stride and a number of steps.
  SmallVector<std::pair<int64_t, int64_t>, 4> moves{{span.step, *count}};
  for (const Number::Symbol &symbol : span.first.symbols) {
    ArrayRef<Counter> counters = iteration.nest.counters;
    size_t index = llvm::find_if(counters,
                                 [&](const Counter &counter) {
                                   return counter.variable == symbol.value;
                                 }) -
                   counters.begin();
    if (index == counters.size())
      return std::nullopt;
    Iteration::Bounds bounds = iteration.getBounds(index);
    int64_t steps = bounds.count().value_or(0);
    Number stride = bounds.step * symbol.factor;
    if (steps == 0 || !(stride * -steps).getConstant())
      return std::nullopt;
    first = first + bounds.lower * symbol.factor +
            (stride.constant < 0 ? stride * (steps - 1) : 0);
    moves.emplace_back(std::abs(stride.constant), steps);
    result.counters |= CounterSet{1} << index;
  }
  llvm::erase_if(moves, [](auto move) { return move.second == 1; });
  llvm::sort(moves);
  int64_t step = 0;
  for (auto move : moves)
    step = std::gcd(step, move.first);
  step = std::max<int64_t>(step, 1);
  Number reach = 1;
  for (auto [stride, steps] : moves) {
    result.isExact &= stride / step <= reach.constant;
    reach = reach + Number(stride / step) * (steps - 1);
  }
  if (!(first + reach * step).getConstant() || first.constant < 0)
    return std::nullopt;
  result.range = {first.constant, reach.constant, step};
  return result;
}

Coverage Coverage::of(OpOperand &operand, const Elements &shown) {
  Coverage coverage{shown};
  auto type = cast<ShapedType>(operand.get().getType());
  std::optional<Indexing> indexing = Indexing::of(operand.getOwner());
  if (!indexing || indexing->base != operand.get()) {
    if (type.hasStaticShape() && touchesAll(operand))
      coverage.exactShape.emplace(type.getShape());
    return coverage;
  }
  LoopNest nest(operand.getOwner());
  Iteration iteration(nest, Iteration::kAny);
  SmallVector<IndexRange, 4> ranges;
  SmallVector<int64_t, 4> shape;
  CounterSet used = 0;
  bool isExact = !indexing->isMasked;
  for (auto [dimension, size] : llvm::enumerate(type.getShape())) {
    std::optional<Sweep> swept =
        sweep(indexing->getSpan(dimension, iteration), iteration);
    if (swept && ShapedType::isStatic(size) &&
        swept->range.first + (swept->range.count - 1) * swept->range.step >=
            size)
      swept.reset();
    if (!swept && indexing->runsOn)
      return coverage;
    isExact &= swept && swept->isExact && !(swept->counters & used);
    used |= swept ? swept->counters : 0;
    ranges.push_back(swept ? swept->range : IndexRange{0, size});
    shape.push_back(ranges.back().count);
  }
  coverage.elements = shown.slice(ranges);
  if (isExact)
    coverage.exactShape = shape;
  return coverage;
}

Coverage::Gap Coverage::findGap(ArrayRef<Elements> writes) const {
  auto isUnwritten = [&](const Elements &part) {
    return llvm::all_of(writes, [&](const Elements &written) {
      return written.isDisjointFrom(part);
    });
  };
  if (isUnwritten(elements))
    return All;
  if (!exactShape)
    return NoneKnown;

  // There are too few writes, or they miss a corner or its neighbour.
  int64_t left = elements.count().value_or(0);
  for (const Elements &written : writes)
    if (left > 0 && !written.isDisjointFrom(elements))
      left -= written.count().value_or(left);
  if (left > 0)
    return Part;
  for (int64_t index : {int64_t{0}, int64_t{1}, INT64_MAX}) {
    SmallVector<IndexRange, 4> point;
    for (int64_t size : *exactShape)
      point.push_back({std::min(index, size - 1), 1});
    if (isUnwritten(elements.slice(point)))
      return Part;
  }
  return NoneKnown;
}
