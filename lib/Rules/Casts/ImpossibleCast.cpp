#include "Buffers/Casts.h"
#include "Rules/Rule.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;

/// The value in the chain that leads to `cast` whose type rules it out.
static Value findWitness(Operation *cast, const ShapeFacts &claimed) {
  Value value = cast->getOperand(0);
  while (!ShapeFacts(value.getType()).findConflict(claimed))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

/// Whether a branch decides that the cast runs, and the shape of its source is
/// looked at, as it is for a dispatch on sizes.
static bool mayBeGuarded(Operation *cast) {
  Value source = cast->getOperand(0);
  return source.getParentBlock() != cast->getBlock() &&
         llvm::any_of(source.getUsers(),
                      llvm::IsaPred<memref::DimOp, memref::RankOp,
                                    tensor::DimOp, tensor::RankOp>);
}

static void report(RuleContext &context, Operation *cast) {
  Type target = cast->getResult(0).getType();
  ShapeFacts claimed(target);
  Value witness = findWitness(cast, claimed);
  auto conflict = *ShapeFacts(witness.getType()).findConflict(claimed);
  context
      .report(kImpossibleCast, cast,
              llvm::formatv("cast of {0} to {1} can never succeed: its {2} is "
                            "{3}, not {4}",
                            context.quote(cast->getOperand(0)),
                            quoteType(target), conflict.what, conflict.ours,
                            conflict.theirs))
      .note(witness, "it is a cast of " + context.quote(witness) +
                         ", which is a " + quoteType(witness.getType()));
}

static void check(RuleContext &context) {
  // From the start of each chain down to all its ends.
  SmallVector<std::pair<Operation *, ShapeFacts>> pending;
  context.walk([&](Operation *op) {
    if (isShapeCast(op) && !isShapeCast(op->getOperand(0).getDefiningOp()))
      pending.emplace_back(op, ShapeFacts(op->getOperand(0).getType()));
  });
  while (!pending.empty()) {
    auto [cast, known] = pending.pop_back_val();
    ShapeFacts claimed(cast->getResult(0).getType());
    if (known.findConflict(claimed)) {
      if (!mayBeGuarded(cast))
        report(context, cast);
      continue;
    }
    known.add(claimed);
    for (Operation *user : cast->getUsers())
      if (isShapeCast(user))
        pending.emplace_back(user, known);
  }
}

const Rule bufferlens::kImpossibleCast = {
    .name = "impossible-cast",
    .category = Category::Cast,
    .summary = "A chain of casts can never succeed.",
    .explanation = R"(
A `memref.cast` or `tensor.cast` to a more static type asserts that the value
has that rank and those sizes, strides and offset. The verifier checks each
cast alone, so a chain that first forgets a number and then claims another one
passes it. The usual lowering checks nothing either, and later ops address the
wrong elements.

The stride of a dimension of size 1 is never held against a cast.

There is no fix, since either end of the chain may be the wrong one.
)",
    .example = R"(
func.func @grow(%six: memref<6xf32>) -> memref<9xf32> {
  %any = memref.cast %six : memref<6xf32> to memref<?xf32>
  %nine = memref.cast %any : memref<?xf32> to memref<9xf32>
  return %nine : memref<9xf32>
}
)",
    .check = check,
};
