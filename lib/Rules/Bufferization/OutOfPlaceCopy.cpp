#include "Rules/Bufferization/Refill.h"
#include "Rules/Bufferization/TensorFixes.h"
#include "Rules/Bufferization/TensorFunction.h"
#include "Support/Bytes.h"

#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace bufferlens;

static StringRef describeCause(const TensorConflict &conflict) {
  if (conflict.readOnly)
    return "its buffer is read-only";
  if (conflict.parallelLoop)
    return "parallel iterations cannot share its buffer";
  if (conflict.readsInNextIteration)
    return "the next iteration needs what a write would destroy";
  if (conflict.write)
    return "a later read needs what a write would destroy";
  return "its buffer cannot be reused";
}

/// Of the fixes that are worth a trial although a new fill would do, the first
/// that works. Moved reads also save the allocation, and a slice of a loop's
/// initial value is most likely a slip.
static std::shared_ptr<Fix>
chooseFix(const Subject &subject, TensorFunction &function, OpOperand *operand,
          const TensorConflict &conflict, const std::shared_ptr<Fix> &refill) {
  std::optional<Fix> move = moveReadsAboveWrite(subject, conflict);
  std::optional<Fix> carry = writeCarriedInsteadOfInit(subject, conflict);
  if (refill && move &&
      (!move->isSafe() || llvm::any_of(conflict.reads, [](OpOperand *read) {
        return leadsToWrite(*read);
      })))
    move.reset();
  if (refill && carry &&
      !isa<SubsetExtractionOpInterface>(carry->rewrite.getSteps().front().op))
    carry.reset();
  std::shared_ptr<Fix> chosen = function.chooseFix(operand, {move, carry});
  return chosen ? chosen : refill;
}

static void reportCopy(RuleContext &context, TensorFunction &function,
                       OpOperand *operand, const OutOfPlace &decision,
                       const std::shared_ptr<Fix> &refill) {
  const Subject &subject = context.getSubject();
  Operation *op = operand->getOwner();
  bool isPart = isa<SubsetExtractionOpInterface>(op);
  bool repeats = op->getParentOfType<LoopLikeOpInterface>() != nullptr;
  Report &report = context.report(
      kOutOfPlaceCopy, op,
      "bufferization copies " + Twine(isPart ? "this slice of " : "") +
          context.quote(operand->get()) + " (" + formatSize(decision.type) +
          (repeats ? ", on each iteration of the loop" : "") +
          "): " + describeCause(decision.conflict));
  if (subject.options.oneShot.indirect)
    report.severity = Severity::Information;
  noteConflict(context, report, decision.conflict);
  report.fix = chooseFix(subject, function, operand, decision.conflict, refill);
}

/// One hint an op, which tells of the dearest thing that it does.
static void addHints(RuleContext &context, TensorFunction &function) {
  const TensorPlan &plan = function.getPlan();
  llvm::MapVector<Operation *, OpHint> hints;
  auto hint = [&](Operation *op, const Twine &label, const Twine &tooltip) {
    hints[op] = {op, label.str(), tooltip.str()};
  };

  for (OpOperand *write : plan.inPlaceWrites)
    hint(write->getOwner(), "in place",
         "Writes into the buffer of " + context.quote(write->get()) + ".");
  for (OpOperand *source : plan.subsetCopies) {
    bool avoidable = function.isCuredByEliminatingEmptyTensors(source);
    hint(source->getOwner(),
         avoidable ? "in place; --eliminate-empty-tensors saves a copy"
                   : "in place",
         "Keeps the destination's buffer, and copies " +
             context.quote(source->get()) + " (" +
             formatSize(source->get().getType()) + ") into it.");
  }
  for (Value result : plan.allocations)
    hint(result.getDefiningOp(), "allocates " + formatSize(result.getType()),
         context.quote(result) + " is a new buffer.");
  for (Operation *op : plan.layoutCopies)
    hint(op, "copies " + formatSize(op->getResult(0).getType()),
         "The buffer of " + context.quote(op->getOperand(0)) +
             " may not have the layout of " + context.quote(op->getResult(0)) +
             ".");
  for (bool copies : {false, true})
    for (const auto &[operand, decision] : plan.outOfPlace)
      if (decision.copies == copies)
        hint(operand->getOwner(),
             (copies ? "copies " : "allocates ") + formatSize(decision.type),
             context.quote(operand->get()) +
                 (copies ? " is copied to" : " is replaced by") +
                 " a new buffer: " + describeCause(decision.conflict) + ".");
  llvm::append_range(context.hints, llvm::make_second_range(hints));
}

static void check(RuleContext &context) {
  for (TensorFunction &function : context.getAnalysis<TensorFunctions>()) {
    auto refills = findRefills(context.getSubject(), function);
    for (const auto &[operand, decision] : function.getPlan().outOfPlace)
      if (decision.copies)
        reportCopy(context, function, operand, decision,
                   refills.lookup(operand));
    addHints(context, function);
  }
}

const Rule bufferlens::kOutOfPlaceCopy = {
    .name = "out-of-place-copy",
    .category = Category::Bufferization,
    .summary = "One-Shot Bufferize will copy this operand.",
    .explanation = R"(
One-Shot Bufferize lets an op write into the buffer of its operand, unless the
old contents are read later, the buffer is read-only, or parallel iterations
would share it. Then it allocates a new buffer and copies, and says nothing.

The rule runs One-Shot's own analysis. Its notes lead to the definition, the
conflicting write and the reads, or to the reason that the buffer is read-only.
An allocation that needs no copy is not reported. Where the RUN lines do not
bufferize the file as it stands, the finding is only information.

A fix is offered once a new analysis shows the copy gone. Moving the reads above
the write is safe, unless they pass an assertion. So is filling a new tensor
instead of copying a `linalg.fill`, a `tensor.splat` or a splat constant.
Writing into a loop's carried value instead of its initial
value is usually what was meant, but is unsafe: an iteration then sees what the
earlier ones wrote.
)",
    .example = R"(
func.func @exchange(%t: tensor<64xf32>, %v: f32, %i: index) -> (tensor<64xf32>, f32) {
  %new = tensor.insert %v into %t[%i] : tensor<64xf32>
  %old = tensor.extract %t[%i] : tensor<64xf32>
  return %new, %old : tensor<64xf32>, f32
}
)",
    .checkBufferization = check,
};
