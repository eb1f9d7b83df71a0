// A cast that an identical one dominates:
//
//   %a = memref.cast %row : memref<4xf32> to memref<?xf32>
//   %b = memref.cast %row : memref<4xf32> to memref<?xf32>   =>  %a
//
// A modelled cast is a function of its operands, so the users of %b get the
// very same value, and it does not matter what is known of them. But one tensor
// in place of two changes which writes One-Shot makes in place, which shows if
// the tensor shares its memory, or is then returned twice.
#include "Buffers/Casts.h"
#include "Rules/Bufferization/TensorFixes.h"
#include "Rules/Rule.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace bufferlens;

namespace {

struct SameCast : llvm::DenseMapInfo<Operation *> {
  static unsigned getHashValue(Operation *op) {
    return OperationEquivalence::computeHash(
        op, OperationEquivalence::directHashValue,
        OperationEquivalence::ignoreHashValue,
        OperationEquivalence::IgnoreLocations);
  }
  static bool isEqual(Operation *a, Operation *b) {
    auto isMarker = [](Operation *op) {
      return op == getEmptyKey() || op == getTombstoneKey();
    };
    if (a == b || isMarker(a) || isMarker(b))
      return a == b;
    return llvm::equal(a->getOperands(), b->getOperands()) &&
           OperationEquivalence::isEquivalentTo(
               a, b, OperationEquivalence::IgnoreLocations);
  }
};

/// Visits ops in the order of the dominator tree. Once that order has left
/// what a cast dominates it never comes back, so one candidate of each kind of
/// cast is enough.
class DuplicateFinder {
public:
  explicit DuplicateFinder(RuleContext &context) : context(context) {}

  using Candidates = DenseMap<Operation *, Operation *, SameCast>;

  void visit(Operation *op, Candidates &candidates) {
    if (isPureCast(op))
      return visitCast(op, candidates);
    // The regions of an unknown op may be isolated, or run somewhere else.
    bool isBarrier = op->mightHaveTrait<OpTrait::IsIsolatedFromAbove>();
    for (Region &region : op->getRegions()) {
      Candidates own;
      visit(region, isBarrier ? own : candidates);
    }
  }

private:
  void visit(Region &region, Candidates &candidates) {
    auto visitBlock = [&](Block &block) {
      for (Operation &op : block)
        visit(&op, candidates);
    };
    if (region.hasOneBlock())
      visitBlock(region.front());
    else if (!region.empty())
      for (auto *node : llvm::depth_first(dominance.getRootNode(&region)))
        visitBlock(*node->getBlock());
  }

  void visitCast(Operation *cast, Candidates &candidates) {
    // A cast to the type that it already has is `redundant-cast`'s.
    if (llvm::equal(cast->getOperandTypes(), cast->getResultTypes()))
      return;
    Operation *&first = candidates[cast];
    if (first && dominance.properlyDominates(first, cast))
      report(cast, first);
    else
      first = cast;
  }

  static bool mayBeWritten(Operation *cast) {
    return llvm::any_of(cast->getUses(), mayLeadToWrite);
  }

  /// Two `tensor.cast`s share their source's memory as it is.
  static bool mayBeReturnedTwice(Operation *cast) {
    auto isTensor = llvm::IsaPred<TensorType>;
    auto function = cast->getParentOfType<func::FuncOp>();
    return function && !isa<tensor::CastOp>(cast) &&
           llvm::any_of(cast->getResultTypes(), isTensor) &&
           llvm::count_if(function.getResultTypes(), isTensor) > 1;
  }

  void report(Operation *cast, Operation *first) {
    std::string kept = context.quote(first->getResult(0));
    Fix fix{"use " + kept + " and remove the cast", /*keepsBehavior=*/true};
    // Such a region may run where the earlier value means something else.
    for (Operation *op = cast->getParentOp(); !op->isProperAncestor(first);
         op = op->getParentOp())
      if (!isModelled(op))
        fix.assume({Assumption::Region, op});
    if (auto function = cast->getParentOfType<func::FuncOp>();
        function && (mayBeWritten(cast) || mayBeWritten(first))) {
      auto [known, isNew] = sharing.try_emplace(function);
      if (isNew)
        known->second = findMemorySharedWithTensors(function);
      fix.assume(known->second);
    }
    if (mayBeReturnedTwice(cast))
      fix.assume({Assumption::DistinctResults, cast});
    for (auto [from, to] : llvm::zip(cast->getResults(), first->getResults()))
      fix.rewrite.replaceUses(from, to);
    fix.rewrite.erase(cast);

    Report &report = context.report(kDuplicateCast, cast,
                                    context.quote(cast->getResult(0)) +
                                        " repeats a cast of " +
                                        context.quote(cast->getOperand(0)));
    report.note(first, kept + " is the same cast, and is available there");
    if (!isa<BaseMemRefType, TensorType>(cast->getResult(0).getType()))
      report.severity = Severity::Hint;
    report.unnecessary = true;
    report.fix = std::make_shared<Fix>(std::move(fix));
  }

  RuleContext &context;
  DominanceInfo dominance;
  DenseMap<Operation *, Assumption> sharing;
};

} // namespace

static void check(RuleContext &context) {
  DuplicateFinder finder(context);
  DuplicateFinder::Candidates candidates;
  for (Operation *op : context.getSubject().ops)
    finder.visit(op, candidates);
}

const Rule bufferlens::kDuplicateCast = {
    .name = "duplicate-cast",
    .category = Category::Cast,
    .summary = "An identical cast dominates this one.",
    .explanation = R"(
Two casts with the same operands, types and attributes give the same value.
Keeping both gives one buffer two names, so patterns that compare values miss
that they are equal.

The rule covers every cast without side effects, across blocks and nested
regions. It is a warning for buffers and tensors, and a hint for other types.
It never merges allocations or `tensor.empty`, and does not look into an
unknown op's regions from outside.

The fix uses the earlier cast and removes the later one.
)",
    .example = R"(
func.func private @print(memref<?xf32>)

func.func @twice(%row: memref<4xf32>) {
  %a = memref.cast %row : memref<4xf32> to memref<?xf32>
  call @print(%a) : (memref<?xf32>) -> ()
  %b = memref.cast %row : memref<4xf32> to memref<?xf32>
  call @print(%b) : (memref<?xf32>) -> ()
  return
}
)",
    .check = check,
};
