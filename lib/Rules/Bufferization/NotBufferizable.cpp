#include "Dialects/MlirVersion.h"
#include "Rules/Bufferization/TensorFunction.h"

using namespace bufferlens;

static void check(RuleContext &context) {
  const OneShotOptions &options = context.getSubject().options.oneShot;
  if (options.indirect)
    return;
  for (TensorFunction &function : context.getAnalysis<TensorFunctions>()) {
    for (const Refusal &refusal : function.getPlan().refusals) {
      std::string name = "'" + refusal.op->getName().getStringRef().str() + "'";
      StringRef reason = refusal.reason;
      reason.consume_front(name + " op ");
      reason = getBufferizationReason(reason);
      Report &report = context.report(kNotBufferizable, refusal.op,
                                      "One-Shot Bufferize stops at this " +
                                          name + ": " + reason);
      if (!options.requested)
        report.severity = Severity::Warning;
    }
  }
}

const Rule bufferlens::kNotBufferizable = {
    .name = "not-bufferizable",
    .category = Category::Bufferization,
    .severity = Severity::Error,
    .summary = "One-Shot Bufferize would stop at this op.",
    .explanation = R"(
The rule bufferizes a copy of the function and reports why that fails: a
`to_tensor` without `restrict`, a `materialize_in_destination` whose destination
is read-only or still needed, memory spaces that disagree, and so on.

It is an error if the settings or a RUN line ask for One-Shot Bufferize, and
otherwise a warning. An op that has no bufferization at all, such as one of
`tosa`, is reported only in the first case, since it usually just awaits
lowering.

It is silent where the RUN lines do not bufferize the file as it stands, and on
a function with sparse tensors or with an unknown op that touches tensors.
)",
    .example = R"(
func.func @overwrite(%new: tensor<4xf32>, %t: tensor<4xf32>, %i: index) -> (tensor<4xf32>, f32) {
  %r = bufferization.materialize_in_destination %new in %t
      : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %r, %old : tensor<4xf32>, f32
}
)",
    .checkBufferization = check,
};
