#include "Rules/FaultReports.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace bufferlens;

/// Keeps the rule linear where many dropped ops share a destination.
static constexpr size_t kMaxUses = 64;

/// Whether the use depends on what the tensor holds.
static bool needsContents(OpOperand &use) {
  auto structured = dyn_cast<linalg::LinalgOp>(use.getOwner());
  return structured ? structured.payloadUsesValueFromOperand(&use)
                    : !isa<tensor::DimOp, tensor::RankOp>(use.getOwner());
}

static void checkOp(RuleContext &context, DestinationStyleOpInterface op) {
  Value destination = op.getDpsInits().front();
  SmallVector<OpOperand *> later;
  for (auto [number, use] : llvm::enumerate(destination.getUses())) {
    if (number == kMaxUses)
      return;
    Operation *user = op->getBlock()->findAncestorOpInBlock(*use.getOwner());
    if (user && op->isBeforeInBlock(user))
      later.push_back(&use);
  }
  // Without a sign that somebody expects the write, it is only dead code.
  auto reader =
      llvm::find_if(later, [](auto *use) { return needsContents(*use); });
  bool isOutside = destination.getParentBlock() != op->getBlock() ||
                   isa<BlockArgument>(destination);
  if (reader == later.end() &&
      (!isOutside || context.getSubject().options.isTextTested))
    return;

  std::string name = context.quote(destination);
  Report &report = context.report(
      kUnusedResult, op,
      "the result of '" + op->getName().getStringRef() +
          "' is never used, and the op does not change the tensor " + name);
  if (reader == later.end())
    return;
  report.note((*reader)->getOwner(), name + " still has its old contents here");
  Rewrite &rewrite = addUnsafeFix(
      report, "use the result in place of " + name + " from here on",
      destination);
  for (OpOperand *use : later)
    rewrite.setOperand(*use, op->getResult(0));
}

static void check(RuleContext &context) {
  context.walk([&](Operation *op) {
    if (op->getNumResults() == 0 || !op->use_empty())
      return;
    auto writer = dyn_cast<DestinationStyleOpInterface>(op);
    if (writer && writer.getNumDpsInits() == op->getNumResults() &&
        writer.hasPureTensorSemantics() && isMemoryEffectFree(op) &&
        op->getName().getDialectNamespace() != "bufferization")
      checkOp(context, writer);
  });
}

const Rule bufferlens::kUnusedResult = {
    .name = "unused-result",
    .category = Category::Waste,
    .summary = "The result of a destination-style op on tensors is dropped.",
    .explanation = R"(
A tensor is a value. `linalg.fill`, `tensor.insert` and their like return a new
one and leave their destination as it was, so an op whose result is dropped does
nothing, and the canonicalizer removes it.

The rule reports such an op if its destination is read afterwards, is an
argument, or comes from outside the op's block. Any other is just dead code.

The fix is unsafe. It gives the result to the later users of the destination.
)",
    .example = R"(
func.func @clear(%t: tensor<4xf32>, %zero: f32) -> tensor<4xf32> {
  %cleared = linalg.fill ins(%zero : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %t : tensor<4xf32>
}
)",
    .check = check,
};
