#include "Check/Passes.h"

#include "Buffers/BufferModel.h"
#include "Rewrite/Compatibility.h"
#include "Rules/Rule.h"
#include "Rules/Waste/Arena.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"

using namespace bufferlens;

static Subject getSubject(ModuleOp module) {
  return {.root = module,
          .ops = llvm::to_vector(llvm::make_pointer_range(*module.getBody())),
          .getName = [](Value) { return "%value"; }};
}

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
    Subject subject = getSubject(getOperation());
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

struct PackPass : PassWrapper<PackPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PackPass)

  StringRef getArgument() const override { return "bufferlens-pack"; }
  StringRef getName() const override { return "BufferlensPack"; }
  StringRef getDescription() const override {
    return "Put each function's static buffers into one arena";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    IRMapping identity;
    packIntoArenas(BufferModel(getSubject(getOperation()))).apply(identity);
  }
};
} // namespace

void bufferlens::registerPasses() {
  PassRegistration<SimplifyPass>();
  PassRegistration<PackPass>();
}
