#include "Rules/Bufferization/TensorFixes.h"
#include "Rules/Bufferization/TensorFunction.h"
#include "Support/Bytes.h"

using namespace bufferlens;
using Cause = NewBufferYield::Cause;

static std::string describeCause(RuleContext &context, Value yielded,
                                 const NewBufferYield &yield) {
  std::string origin = context.quote(yield.origin);
  std::string subject =
      yield.origin == yielded ? "it" : "it lives in " + origin + ", which";
  switch (yield.cause) {
  case Cause::Allocation:
    return subject + " is a new allocation";
  case Cause::Conflict:
    return "a conflict keeps it out of the buffer of " + origin;
  case Cause::Swap:
    return subject + " is another carried value, so buffers are swapped";
  case Cause::Outside:
    return subject + " comes from outside the loop";
  case Cause::InnerLoop:
    return subject + " comes from a loop that yields a new buffer";
  case Cause::Other:
    return subject + " may be another buffer, or only a part of it";
  }
  llvm_unreachable("every cause is described");
}

static std::string describeEffect(const OneShotOptions &options,
                                  OpOperand *operand,
                                  const NewBufferYield &yield) {
  if (!options.allowReturnAllocsFromLoops)
    return "One-Shot Bufferize refuses such a loop without "
           "'allow-return-allocs-from-loops'";
  return (yield.copiedAt ? "each iteration allocates and copies "
                         : "each iteration allocates ") +
         formatSize(operand->get().getType());
}

static void reportYield(RuleContext &context, TensorFunction &function,
                        OpOperand *operand, const NewBufferYield &yield) {
  const Subject &subject = context.getSubject();
  const OneShotOptions &options = subject.options.oneShot;
  std::string yielded = context.quote(operand->get());
  Report &report = context.report(
      kLoopYieldsNewBuffer, operand->getOwner(),
      (yield.carried ? yielded + " is not in the buffer of the carried value " +
                           context.quote(yield.carried) + ": " +
                           describeCause(context, operand->get(), yield)
                     : yielded + " is passed on at a position where this "
                                 "region receives no tensor") +
          "; " + describeEffect(options, operand, yield));
  if (options.allowReturnAllocsFromLoops || options.indirect)
    report.severity = Severity::Information;

  TensorConflict conflict;
  if (yield.cause == Cause::Conflict) {
    conflict = function.getPlan().outOfPlace.lookup(yield.firstUse).conflict;
    report.note(yield.firstUse->getOwner(),
                context.quote(yield.origin) + " gets a new buffer here");
    noteConflict(context, report, conflict);
  } else {
    report.note(yield.origin,
                context.quote(yield.origin) + (yield.cause == Cause::Allocation
                                                   ? " is allocated here"
                                                   : " is defined here"));
  }
  if (options.allowReturnAllocsFromLoops && yield.copiedAt &&
      yield.copiedAt != report.op)
    report.note(yield.copiedAt, "the copy is made here");

  // Where the loop is allowed, adding a copy to it would only cost more.
  bool isRefused = report.severity == Severity::Error;
  report.fix = function.chooseFix(
      operand,
      {moveReadsAboveWrite(subject, conflict), startFromCarried(subject, yield),
       writeCarriedInsteadOfInit(subject, conflict),
       isRefused ? materializeInCarried(subject, *operand, yield)
                 : std::nullopt});
}

static void check(RuleContext &context) {
  for (TensorFunction &function : context.getAnalysis<TensorFunctions>())
    for (const auto &[operand, yield] : function.getPlan().yields)
      reportYield(context, function, operand, yield);
}

const Rule bufferlens::kLoopYieldsNewBuffer = {
    .name = "loop-yields-new-buffer",
    .category = Category::Bufferization,
    .severity = Severity::Error,
    .summary = "A loop is not in destination-passing style.",
    .explanation = R"(
An `scf.for` or `scf.while` works in one buffer only if each tensor that it
yields is in the buffer of the carried value at the same position. The rule says
which value is not, and whether the cause is a new allocation, a conflict, a
swap, a tensor from outside the loop, or an inner loop with the same fault.

By default One-Shot Bufferize stops at such a loop, so this is an error. With
`allow-return-allocs-from-loops` it is information about what each iteration
costs, as it is where the RUN lines do not bufferize the file as it stands.

A fix is offered once a new analysis accepts the loop. In order of preference:
move a read above the write; write into the carried value instead of a new
tensor, or instead of the loop's initial value; copy into the carried value with
`bufferization.materialize_in_destination`. A fix is unsafe if it could change
a value or a dynamic size.
)",
    .example = R"(
func.func @double(%t: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %t) -> tensor<8xf32> {
    %fresh = tensor.empty() : tensor<8xf32>
    %next = linalg.add ins(%acc, %acc : tensor<8xf32>, tensor<8xf32>)
        outs(%fresh : tensor<8xf32>) -> tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}
)",
    .checkBufferization = check,
};
