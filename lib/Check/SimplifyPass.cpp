#include "Check/SimplifyPass.h"

#include "Rewrite/Compatibility.h"
#include "Rules/Rule.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"

using namespace bufferlens;

namespace {
struct SimplifyPass : PassWrapper<SimplifyPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SimplifyPass)

  StringRef getArgument() const override { return "bufferlens-simplify"; }
  StringRef getName() const override { return "BufferlensSimplify"; }
  StringRef getDescription() const override {
    return "Apply Bufferlens's safe fixes until none is left";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, bufferization::BufferizationDialect,
                    linalg::LinalgDialect, memref::MemRefDialect,
                    scf::SCFDialect, tensor::TensorDialect>();
  }

  /// Returns whether anything changed.
  bool applyRound(Stage stage) {
    Subject subject{getOperation()};
    for (Operation &op : *getOperation().getBody())
      subject.ops.push_back(&op);
    subject.getName = [](Value) { return "%value"; };
    Rewrite rewrite;
    {
      RuleContext context(subject);
      context.run(stage);
      rewrite = combineFixes(selectCompatible(context.getFixes(/*safe=*/true)));
    }
    IRMapping identity;
    rewrite.apply(identity);
    return !rewrite.getSteps().empty();
  }

  void runOnOperation() override {
    unsigned round = 0;
    while (round < kMaxFixRounds &&
           (applyRound(Stage::Buffers) || applyRound(Stage::Bufferization)))
      ++round;
    if (round == 0)
      markAllAnalysesPreserved();
  }
};
} // namespace

std::unique_ptr<Pass> bufferlens::createSimplifyPass() {
  return std::make_unique<SimplifyPass>();
}

void bufferlens::registerSimplifyPass() { registerPass(createSimplifyPass); }
