#include "Buffers/Races.h"

#include "Buffers/Indexing.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace bufferlens;
using Position = Iteration::Position;

/// How many earlier writes of the same buffer each is compared with.
static constexpr size_t kMaxEarlierWrites = 3;
/// How many overlaps of one write are looked into.
static constexpr unsigned kMaxSuspects = 8;
/// How many ops a stored value is followed back through.
static constexpr unsigned kMaxSources = 256;

namespace {
/// Elements that an op surely writes in one iteration.
struct Sample {
  Position position;
  Value base;
  SmallVector<IndexSpan, 2> spans;
};

struct Writer {
  Operation *op;
  Value target;
  LoopNest nest;
  SmallVector<Sample, 0> samples;
};

enum class Dependence : uint8_t { None, OnIteration, OnOldContents };

/// Finds the races of one parallel loop.
class LoopChecker {
public:
  LoopChecker(Trace &trace, Reachability &reachability, Operation *loop)
      : trace(trace), reachability(reachability), loop(loop) {}

  std::optional<Race> add(Operation *op, Value target);

private:
  bool isInside(Value value) const {
    return loop->isAncestor(value.getParentBlock()->getParentOp());
  }
  std::optional<Sample> sample(const Writer &writer, Position position) const;
  void takeSamples(Writer &writer) const;
  std::optional<Race> confirm(const Writer &a, const Sample &x, const Writer &b,
                              const Sample &y);
  Dependence findDependence(const Writer &writer, const Sample &x,
                            const Sample &y, bool isShifted) const;
  void findSynchronization();

  Trace &trace;
  Reachability &reachability;
  Operation *loop;
  DenseMap<Value, std::deque<Writer>> writers;
  /// The counters of `loop`, and those inside it too.
  CounterSet own = 0, varying = 0;
  std::optional<bool> hasBarrier;
  bool hasLock = false;
};
} // namespace

/// The spans of a subview's source that those of its result stand for.
static SmallVector<IndexSpan, 2> mapToSource(memref::SubViewOp view,
                                             ArrayRef<IndexSpan> spans,
                                             Iteration &iteration) {
  Indexing slice = *Indexing::of(view);
  llvm::SmallBitVector dropped = findDroppedDimensions(view);
  SmallVector<IndexSpan, 2> mapped;
  for (unsigned dimension = 0; dimension < dropped.size(); ++dimension) {
    IndexSpan outer = slice.getSpan(dimension, iteration);
    IndexSpan inner = dropped[dimension] ? IndexSpan() : spans.consume_front();
    mapped.push_back({outer.first + inner.first * outer.step, inner.count,
                      outer.step * inner.step});
    mapped.back().first.overflows |= outer.count.overflows;
  }
  return mapped;
}

std::optional<Sample> LoopChecker::sample(const Writer &writer,
                                          Position position) const {
  Iteration iteration(writer.nest, position);
  Sample result{position, writer.target};
  std::optional<Indexing> indexing = Indexing::of(writer.op);
  auto type = cast<ShapedType>(writer.target.getType());
  if (!type.hasRank() || (indexing && indexing->isMasked))
    return std::nullopt;
  for (unsigned dimension = 0; dimension < type.getRank(); ++dimension) {
    Number size = iteration.getSize(writer.target, dimension);
    IndexSpan span =
        indexing ? indexing->getSpan(dimension, iteration) : IndexSpan{0, size};
    if (indexing && indexing->isClipped(dimension)) {
      Number left = size - span.first;
      if (left.getConstant()
              ? left.constant < span.count.constant
              : size.hasSymbolOf(~CounterSet{0}) || isInside(writer.target))
        span.count = left;
    }
    result.spans.push_back(span);
  }
  while (isInside(result.base) && result.base.getDefiningOp()) {
    Operation *op = result.base.getDefiningOp();
    if (auto view = dyn_cast<memref::SubViewOp>(op))
      result.spans = mapToSource(view, result.spans, iteration);
    else if (!isa<memref::CastOp, memref::AssumeAlignmentOp>(op) ||
             !isa<MemRefType>(op->getOperand(0).getType()))
      break;
    result.base = op->getOperand(0);
  }
  // Each block or thread may have its own copy of such a global.
  if (auto global =
          stripViews(result.base).getDefiningOp<memref::GetGlobalOp>();
      global && global.getType().getMemorySpace())
    return std::nullopt;
  // Any other view is the same in all iterations if its operands are.
  Operation *view = result.base.getDefiningOp();
  bool isCommon =
      !isInside(result.base) ||
      (view ? (getViewSource(result.base) || isa<memref::GetGlobalOp>(view)) &&
                  llvm::none_of(view->getOperands(),
                                [&](Value value) { return isInside(value); })
            : isa<scf::ForallOp>(loop) &&
                  result.base.getParentBlock()->getParentOp() == loop);
  for (IndexSpan &span : result.spans) {
    if (span.first.hasSymbolOf(varying) || span.count.hasSymbolOf(varying) ||
        span.count.getConstant().value_or(1) <= 0 ||
        (!span.count.getConstant() && (span.count.counters & varying)))
      return std::nullopt;
    if (!span.count.getConstant() || span.step != 1)
      span.count = 1;
  }
  return isCommon ? std::optional(result) : std::nullopt;
}

/// The first iteration and the next two along each dimension, each at the start
/// and at the end of the loops inside.
void LoopChecker::takeSamples(Writer &writer) const {
  size_t count = writer.nest.counters.size();
  for (int64_t inner : {0, -1}) {
    Position start(count);
    for (size_t counter = 0; counter < count; ++counter)
      start[counter] = (varying & ~own) >> counter & 1 ? inner : 0;
    if (inner != 0 && start == Position(count))
      return;
    SmallVector<Position> positions{start};
    for (size_t counter = 0; counter < count; ++counter) {
      if (!(own >> counter & 1))
        continue;
      // A launch has six dimensions, and is often passed 1 for most of them.
      int64_t iterations =
          Iteration(writer.nest, start)
              .getBounds(counter)
              .count()
              .value_or(isa<LoopLikeOpInterface>(loop) ? 2 : 1);
      for (int64_t at = 1; at < std::min<int64_t>(iterations, 3); ++at)
        positions.emplace_back(start)[counter] = at;
    }
    for (const Position &position : positions)
      if (std::optional<Sample> taken = sample(writer, position))
        writer.samples.push_back(std::move(*taken));
  }
}

static bool overlap(const Sample &x, const Sample &y) {
  return x.base == y.base &&
         llvm::all_of(llvm::zip(x.spans, y.spans), [](auto pair) {
           auto &[a, b] = pair;
           std::optional<int64_t> lead = (a.first - b.first).getConstant();
           return lead && *lead < b.count.constant && *lead > -a.count.constant;
         });
}

/// What the op stores, if that is one value.
static Value getStored(Operation *op) {
  if (auto store = dyn_cast<vector::StoreOp>(op))
    return store.getValueToStore();
  return isa<linalg::LinalgOp>(op) && !isa<linalg::FillOp>(op)
             ? Value()
             : op->getOperand(0);
}

/// If the two samples start at different elements, each may load what belongs
/// there, as overlapping tiles do. Then the indices of loads do not count.
Dependence LoopChecker::findDependence(const Writer &writer, const Sample &x,
                                       const Sample &y, bool isShifted) const {
  Iteration first(writer.nest, x.position);
  Iteration second(writer.nest, y.position);
  CounterSet changed = 0;
  for (auto [index, at] : llvm::enumerate(x.position))
    changed |= CounterSet{at != y.position[index]} << index;
  Dependence found = Dependence::None;
  SetVector<Operation *> sources;
  auto follow = [&](Value value) {
    if (!isInside(value))
      return;
    if (value.getType().isIntOrIndex()) {
      Number before = first.get(value);
      Number growth = second.get(value) - before;
      if (!before.hasSymbolOf(changed) && growth.getConstant()) {
        if (!growth.is(0))
          found = std::max(found, Dependence::OnIteration);
        return;
      }
    }
    Operation *op = value.getDefiningOp();
    if (Operation *holder = value.getParentBlock()->getParentOp();
        op || holder != loop)
      sources.insert(op ? op : holder);
    else if (value == x.base)
      found = Dependence::OnOldContents;
  };
  auto isTarget = [&](BufferId buffer) {
    return llvm::any_of(trace.getEvents(writer.op), [&](EventId id) {
      return trace.events[id].action == Action::Write &&
             trace.events[id].buffer == buffer;
    });
  };

  auto readsBeside = [&](const Indexing &read) {
    return read.base == x.base &&
           llvm::any_of(llvm::seq(x.spans.size()), [&](size_t dimension) {
             IndexSpan span = read.getSpan(dimension, first);
             std::optional<int64_t> lead =
                 (span.first - x.spans[dimension].first).getConstant();
             return span.count.is(1) && !span.first.counters && lead &&
                    (*lead < 0 || *lead >= x.spans[dimension].count.constant);
           });
  };

  sources.insert(writer.op);
  for (size_t next = 0; next < std::min<size_t>(sources.size(), kMaxSources);
       ++next) {
    Operation *op = sources[next];
    std::optional<Indexing> indexing = Indexing::of(op);
    bool isWriter = op == writer.op;
    // Such as `gpu.all_reduce`, it may give all iterations the same.
    if (!isWriter && !isModelled(op) && !isa<CallOpInterface>(op) &&
        !isa<linalg::LinalgOp>(op))
      continue;
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (isWriter && indexing)
      follow(getStored(op));
    else if (indexing && isShifted)
      follow(indexing->base);
    else
      for (OpOperand &operand : op->getOpOperands())
        if ((!isWriter || operand.get() != writer.target) &&
            (!structured || structured.payloadUsesValueFromOperand(&operand)))
          follow(operand.get());
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps())
        if (inner.hasTrait<OpTrait::IsTerminator>())
          sources.insert(&inner);
    for (EventId id : trace.getEvents(op)) {
      const Event &read = trace.events[id];
      const Buffer &buffer = trace.buffers[read.buffer];
      if (read.action != Action::Read || !read.isDefinite)
        continue;
      if (isTarget(read.buffer) && !(indexing && readsBeside(*indexing)))
        return Dependence::OnOldContents;
      if (buffer.isLocal() && isInside(buffer.origin))
        for (EventId write : ArrayRef(buffer.timeline.writes).take_front(8))
          sources.insert(trace.events[write].op);
    }
  }
  return found;
}

void LoopChecker::findSynchronization() {
  hasBarrier = false;
  loop->walk([&](Operation *op) {
    auto call = dyn_cast<func::CallOp>(op);
    StringRef name = call ? call.getCallee() : op->getName().getStringRef();
    bool isSpinning = name.contains("atomic") &&
                      op->getParentOfType<scf::WhileOp>() != nullptr;
    hasLock |= !op->isRegistered() || isSpinning ||
               (name.contains_insensitive("lock") &&
                !name.contains_insensitive("block")) ||
               name.contains_insensitive("critical") ||
               name.contains_insensitive("mutex");
    *hasBarrier |= name.contains_insensitive("barrier") ||
                   name.contains_insensitive("sync");
  });
}

std::optional<Race> LoopChecker::confirm(const Writer &a, const Sample &x,
                                         const Writer &b, const Sample &y) {
  if (!hasBarrier)
    findSynchronization();
  bool isSameStep = &a == &b;
  for (size_t index = 0; isSameStep && index < x.position.size(); ++index)
    isSameStep = (own >> index & 1) || x.position[index] == y.position[index];
  if (hasLock || (*hasBarrier && !isSameStep))
    return std::nullopt;
  Iteration first(a.nest, x.position);
  Iteration second(b.nest, y.position);
  if (!reachability.find(a.op, first, own) ||
      !reachability.find(b.op, second, own))
    return std::nullopt;

  Dependence dependence = Dependence::None;
  if (&a == &b) {
    bool isShifted = !llvm::equal(x.spans, y.spans, [](auto &u, auto &v) {
      return (u.first - v.first).is(0);
    });
    dependence = findDependence(b, x, y, isShifted);
  } else {
    // Two ops race if one updates the element, or their values surely differ.
    Value u = getStored(a.op);
    Value v = getStored(b.op);
    Attribute left, right;
    dependence = std::max(findDependence(a, x, y, /*isShifted=*/false),
                          findDependence(b, x, y, /*isShifted=*/false));
    bool differ =
        u && v && u.getType() == v.getType() &&
        (u == v ? dependence != Dependence::None
                : matchPattern(u, m_Constant(&left)) &&
                      matchPattern(v, m_Constant(&right)) && left != right);
    if (dependence != Dependence::OnOldContents)
      dependence = differ ? Dependence::OnIteration : Dependence::None;
  }
  if (dependence == Dependence::None)
    return std::nullopt;

  Race race{
      loop, x.base, {a.op}, {b.op}, dependence == Dependence::OnOldContents};
  for (unsigned index = 0; index < x.position.size(); ++index) {
    if (!(own >> index & 1) || x.position[index] == y.position[index])
      continue;
    const Counter &counter = a.nest.counters[index];
    race.first.iteration.emplace_back(counter, first.getCounter(index));
    race.second.iteration.emplace_back(counter, second.getCounter(index));
  }
  return race;
}

std::optional<Race> LoopChecker::add(Operation *op, Value target) {
  Writer writer{op, target, LoopNest(op)};
  own = writer.nest.getCountersOf(loop);
  if (!own)
    return std::nullopt;
  varying = ~CounterSet{0} << llvm::countr_zero(own);
  takeSamples(writer);
  if (writer.samples.empty())
    return std::nullopt;
  std::deque<Writer> &known = writers[writer.samples.front().base];
  if (known.size() > kMaxEarlierWrites)
    known.pop_front();
  const Writer &b = known.emplace_back(std::move(writer));

  auto areTwoIterations = [&](const Sample &x, const Sample &y) {
    for (size_t index = 0; index < x.position.size(); ++index)
      if ((own >> index & 1) && x.position[index] != y.position[index])
        return true;
    return false;
  };
  unsigned suspects = 0;
  for (const Writer &a : llvm::reverse(known)) {
    if (a.op->getBlock() != op->getBlock())
      continue;
    for (const Sample &x : a.samples)
      for (const Sample &y : b.samples) {
        if ((&a == &b && &y <= &x) || !areTwoIterations(x, y) || !overlap(x, y))
          continue;
        if (++suspects > kMaxSuspects)
          return std::nullopt;
        if (std::optional<Race> race = confirm(a, x, b, y))
          return race;
      }
  }
  return std::nullopt;
}

/// What the op writes, if it is known which elements and it is not atomic.
static Value getTarget(Operation *op) {
  if (isa<memref::StoreOp, affine::AffineStoreOp, affine::AffineVectorStoreOp,
          vector::StoreOp, vector::TransferWriteOp,
          tensor::ParallelInsertSliceOp>(op)) {
    std::optional<Indexing> indexing = Indexing::of(op);
    return indexing && op->getNumResults() == 0 ? indexing->base : Value();
  }
  if (auto copy = dyn_cast<memref::CopyOp>(op))
    return copy.getTarget();
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !structured.hasPureBufferSemantics() ||
      structured.getNumDpsInits() == 0)
    return nullptr;
  OpOperand *init = structured.getDpsInitOperand(0);
  return structured.getMatchingIndexingMap(init).isProjectedPermutation()
             ? init->get()
             : Value();
}

std::vector<Race> bufferlens::findRaces(Trace &trace) {
  std::vector<Race> races;
  if (trace.loopRuns.size() <= 1)
    return races;
  Reachability reachability(trace);
  DenseSet<Operation *> reported;
  trace.body->walk<WalkOrder::PreOrder>([&](Operation *loop) {
    if (loop->hasTrait<OpTrait::IsIsolatedFromAbove>())
      return WalkResult::skip();
    if (!isParallelLoop(loop))
      return WalkResult::advance();
    LoopChecker checker(trace, reachability, loop);
    loop->walk<WalkOrder::PreOrder>([&](Operation *op) {
      Value target = reported.contains(op) ? Value() : getTarget(op);
      if (auto race = target ? checker.add(op, target) : std::nullopt) {
        reported.insert(op);
        races.push_back(std::move(*race));
      }
    });
    return WalkResult::advance();
  });
  return races;
}
