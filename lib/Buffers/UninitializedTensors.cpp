// Follows an undefined tensor forward, through slices, insertions and the first
// iteration of loops, to the ops that read it.
#include "Buffers/Coverage.h"
#include "Buffers/Indexing.h"
#include "Buffers/Observation.h"
#include "Buffers/Uninitialized.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace bufferlens;

/// A tensor is not followed through more ops than this in a row.
static constexpr unsigned kMaxSteps = 32;

bool bufferlens::isUndefinedTensor(Value value) {
  Operation *op = value.getDefiningOp();
  auto allocation = dyn_cast_if_present<bufferization::AllocTensorOp>(op);
  if (allocation ? allocation.getCopy() != nullptr
                 : !isa_and_present<tensor::EmptyOp>(op))
    return false;
  // A new sparse tensor is all zeros.
  auto type = cast<RankedTensorType>(value.getType());
  return !type.getEncoding() && !llvm::is_contained(type.getShape(), 0);
}

namespace {
/// A tensor that is undefined but for what was inserted.
struct Undefined {
  Value value;
  OpOperand *firstUse = nullptr;
  SmallVector<Elements, 0> written;
  SmallVector<Operation *, 0> writers;
  /// The loops in whose first iteration alone this holds.
  SmallVector<Operation *, 0> carriers;
  /// It is what is left of a tensor that was partly written.
  bool mayBePadding = false;
  unsigned steps = 0;
};
} // namespace

/// The tensor that the use makes of an undefined one, if it is undefined too.
static std::optional<Undefined> passOn(OpOperand &use, Undefined tensor) {
  Operation *user = use.getOwner();
  bool isBlank = tensor.written.empty();
  ++tensor.steps;
  if (isa<scf::ForOp, scf::ForallOp, affine::AffineForOp>(user)) {
    tensor.value =
        cast<LoopLikeOpInterface>(user).getTiedLoopRegionIterArg(&use);
    tensor.carriers.push_back(user);
    return tensor.value ? std::optional(tensor) : std::nullopt;
  }
  if (user->getNumResults() != 1 ||
      !isa<RankedTensorType>(user->getResult(0).getType()))
    return std::nullopt;
  tensor.value = user->getResult(0);
  if (isa<tensor::CastOp, tensor::ExpandShapeOp, tensor::CollapseShapeOp>(user))
    return tensor;
  std::optional<Indexing> indexing = Indexing::of(user);
  if (!indexing || indexing->base != use.get())
    return std::nullopt;
  Coverage coverage = Coverage::of(use, Elements::allOf(use.get().getType()));
  if (isa<tensor::ExtractSliceOp>(user)) {
    if (coverage.findGap(tensor.written) != Coverage::All)
      return std::nullopt;
    tensor.mayBePadding |= !isBlank;
    tensor.written.clear();
    return tensor;
  }
  if (coverage.elements.extent == Extent::Whole || !coverage.elements.count())
    return std::nullopt;
  tensor.written.push_back(coverage.elements);
  tensor.writers.push_back(user);
  return tensor;
}

static bool leadsToRead(OpOperand &use, const Undefined &tensor) {
  if (computesWithContents(use) || isa<CallOpInterface>(use.getOwner()))
    return Coverage::of(use, Elements::allOf(use.get().getType()))
               .findGap(tensor.written) != Coverage::NoneKnown;
  std::optional<Undefined> next = passOn(use, tensor);
  return next && next->steps <= kMaxSteps &&
         llvm::any_of(next->value.getUses(), [&](OpOperand &further) {
           return leadsToRead(further, *next);
         });
}

bool bufferlens::mayBeReadUndefined(OpOperand &use) {
  return leadsToRead(use, {use.get()});
}

static bool isReached(Reachability &reachability, Operation *op,
                      ArrayRef<Operation *> carriers, bool isPartial) {
  if (carriers.empty() && !isPartial)
    return reachability.isReachedAtAll(op);
  LoopNest nest(op);
  // A guard may keep out the first iteration, or those that read the gap.
  for (Operation *parent = op->getParentOp();
       isPartial && !nest.counters.empty() &&
       parent != nest.counters.front().loop;
       parent = parent->getParentOp())
    if (!nest.getCountersOf(parent))
      return false;
  CounterSet counters = 0;
  for (Operation *loop : carriers)
    counters |= nest.getCountersOf(loop);
  Iteration first(nest, 0);
  return (carriers.empty() || !isPartial) &&
         reachability.find(op, first, counters);
}

void bufferlens::findUninitializedReads(const Trace &trace,
                                        Reachability &reachability,
                                        GetSummary getSummary, Value origin,
                                        std::vector<UninitializedRead> &found) {
  SmallVector<Undefined, 2> pending{{origin}};
  SmallPtrSet<Operation *, 4> reported;
  while (!pending.empty()) {
    Undefined tensor = pending.pop_back_val();
    // It may be written as a buffer.
    if (tensor.steps > kMaxSteps ||
        llvm::any_of(tensor.value.getUsers(),
                     llvm::IsaPred<bufferization::ToBufferOp>))
      continue;
    for (OpOperand &use : tensor.value.getUses()) {
      Operation *user = use.getOwner();
      if (tensor.value == origin)
        tensor.firstUse = &use;
      if (!computesWithContents(use) && !isNeededByCallee(use, getSummary)) {
        if (std::optional<Undefined> next = passOn(use, tensor))
          pending.push_back(std::move(*next));
        continue;
      }
      Coverage::Gap gap =
          tensor.written.empty()
              ? Coverage::All
              : Coverage::of(use, Elements::allOf(use.get().getType()))
                    .findGap(tensor.written);
      bool isPartial = gap == Coverage::Part;
      if (gap != Coverage::NoneKnown &&
          isObserved(trace, use,
                     tensor.mayBePadding || !tensor.written.empty()) &&
          isReached(reachability, user, tensor.carriers, isPartial) &&
          reported.insert(user).second)
        found.push_back(
            {&use, origin, isPartial, tensor.writers, tensor.firstUse});
    }
  }
}
