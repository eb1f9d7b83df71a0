#include "Memory/Bufferized.h"

#include "Memory/Chart.h"
#include "Parse/OpaqueForm.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace bufferlens;
using namespace mlir::bufferization;
using llvm::createStringError;

static Operation *findOp(Operation *root,
                         function_ref<bool(Operation *)> matches) {
  Operation *found = nullptr;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!matches(op))
      return WalkResult::advance();
    found = op;
    return WalkResult::interrupt();
  });
  return found;
}

namespace {
/// Leads from the bufferized copy to the source. A buffer that bufferization
/// makes is named after the op that it is for.
class Origins {
public:
  Origins(const OneShotRun &run, func::FuncOp function)
      : run(run), function(function) {}

  Operation *getOp(Operation *op) const {
    Operation *source = op ? run.getSource(op) : nullptr;
    return source && function->isAncestor(source) ? source : function;
  }

  Operation *getMaker(Value value) const {
    Operation *maker = getOp(value.getDefiningOp());
    // The copy that changes an argument's layout is placed at the argument.
    for (Operation *user : value.getUsers())
      if (maker == function)
        maker = getOp(user);
    return maker;
  }

  /// The argument of the source that the value is the buffer of, if any.
  Value getArgument(Value value) const {
    if (auto conversion = value.getDefiningOp<ToBufferOp>())
      value = conversion.getTensor();
    auto argument = dyn_cast<BlockArgument>(value);
    return argument && argument.getOwner()->isEntryBlock() &&
                   isa<func::FuncOp>(argument.getOwner()->getParentOp())
               ? function->getRegion(0).getArgument(argument.getArgNumber())
               : nullptr;
  }

private:
  const OneShotRun &run;
  Operation *function;
};
} // namespace

static ChartLabels labelBufferized(const SourceMap &map, Origins origins) {
  ChartLabels written = ChartLabels::asWritten(map);
  auto getName = [=](Value value) -> std::string {
    if (Value argument = origins.getArgument(value))
      return written.getName(argument);
    Operation *source = origins.getMaker(value);
    if (!source->getNumResults())
      return ("(" + source->getName().stripDialect() + ")").str();
    auto result = dyn_cast<OpResult>(value);
    if (result && result.getOwner()->getName() == source->getName() &&
        result.getOwner()->getNumResults() == source->getNumResults())
      return written.getName(source->getResult(result.getResultNumber()));
    std::string name = written.getName(source->getResult(0));
    return name.substr(0, name.find('#'));
  };
  return {[=](Operation *op) {
            return written.locateOp(op->getNumResults() == 1
                                        ? origins.getMaker(op->getResult(0))
                                        : origins.getOp(op));
          },
          [=](Value value) {
            Value argument = origins.getArgument(value);
            return argument ? written.locateValue(argument)
                            : written.locateOp(origins.getMaker(value));
          },
          getName,
          [=](Operation *op) {
            return !isa<CallOpInterface>(op) &&
                   origins.getOp(op)->getName() != op->getName();
          }};
}

static bool isTosa(Operation *op) {
  return op->getName().getDialectNamespace() == "tosa";
}

static bool isElementwiseOnTensors(Operation *op) {
  return OpTrait::hasElementwiseMappableTraits(op) && touchesTensors(op) &&
         !isa<BufferizableOpInterface>(op);
}

/// Returns the flags of the passes that were needed, if any were.
static FailureOr<std::string> lowerToLinalg(ModuleOp module) {
  PassManager passes(module.getContext());
  OpPassManager &onFunctions = passes.nest<func::FuncOp>();
  if (findOp(module, isTosa)) {
    onFunctions.addPass(createTosaToSCFPass());
    onFunctions.addPass(tosa::createTosaToLinalgNamed());
    onFunctions.addPass(tosa::createTosaToLinalg());
    onFunctions.addPass(createTosaToTensorPass());
    onFunctions.addPass(createTosaToArithPass({/*includeApplyRescale=*/true}));
  }
  if (findOp(module, isElementwiseOnTensors))
    onFunctions.addPass(createConvertElementwiseToLinalgPass());
  if (onFunctions.empty())
    return std::string();
  std::string flags;
  for (const Pass &pass : onFunctions.getPasses())
    flags += (" --" + pass.getArgument()).str();
  if (failed(passes.run(module)))
    return failure();
  return flags;
}

static bool lacksBufferization(Operation *op) {
  return touchesTensors(op) && !isa<BufferizableOpInterface>(op) &&
         !isOpTriviallyDead(op);
}

/// After bufferization: it gives a tensor whose memory nobody has decided on.
static bool makesTensor(Operation *op) {
  return !isa<ToTensorOp>(op) &&
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
}

/// Takes out, for one, the copy of a tile onto itself.
static LogicalResult cleanUp(ModuleOp module) {
  // A public function would have to clone each argument that it returns.
  for (auto function : module.getOps<func::FuncOp>())
    function.setPrivate();
  PassManager passes(module.getContext());
  passes.addPass(createCSEPass());
  passes.addPass(createCanonicalizerPass());
  passes.addPass(createDropEquivalentBufferResultsPass());
  return passes.run(module);
}

/// The deallocation pipeline up to its lowering, whose helper buffers would
/// only be noise.
static LogicalResult insertDeallocs(ModuleOp module) {
  PassManager passes(module.getContext());
  passes.addPass(memref::createExpandReallocPass({/*emitDeallocs=*/false}));
  passes.addPass(createOwnershipBasedBufferDeallocationPass(
      {/*privateFuncDynamicOwnership=*/true}));
  passes.addPass(createCanonicalizerPass());
  passes.addPass(createBufferDeallocationSimplificationPass());
  return passes.run(module);
}

static std::string quote(Operation *op) {
  return ("'" + getWrittenName(op) + "'").str();
}

llvm::Expected<FunctionMemory>
bufferlens::chartBufferized(func::FuncOp function, const SourceMap &map,
                            const CheckOptions &options, bool addsFrees) {
  OneShotRun run(function, options.oneShot);
  if (!run.isPredictable())
    return createStringError("it has unknown ops or sparse tensors");
  FailureOr<std::string> lowering = lowerToLinalg(run.getModule());
  if (failed(lowering))
    return createStringError("lowering to linalg stops: " +
                             run.getRefusal().reason);
  if (!run.getUnsupportedOps().empty())
    if (Operation *op = findOp(run.getModule(), lacksBufferization))
      return createStringError(quote(op) + " has no bufferization");
  if (failed(run.analyze()) || failed(run.insertCopies()) ||
      failed(run.bufferize()) || failed(cleanUp(run.getModule())))
    return createStringError("One-Shot Bufferize stops: " +
                             run.getRefusal().reason);

  // The pipeline refuses some IR, such as any that already frees.
  OwningOpRef<ModuleOp> freeing = addsFrees ? run.getModule().clone() : nullptr;
  bool frees = addsFrees && succeeded(insertDeallocs(*freeing));
  ModuleOp module = frees ? *freeing : run.getModule();
  Operation *bufferized = module.lookupSymbol(function.getSymName());
  BufferModel model(Subject{module, {bufferized}, options});
  FunctionMemory memory = chartMemory(
      *model.lookup(bufferized), labelBufferized(map, {run, function}),
      frees ? Deallocation::Manual : Deallocation::Pipeline);
  memory.isBufferized = true;

  if (Operation *op = findOp(bufferized, makesTensor))
    memory.addNote(Accuracy::Unknown,
                   quote(op) + " is not bufferized, so its result is left out");
  if (!lowering->empty())
    memory.addNote(Accuracy::Exact, "it is first lowered with" + *lowering);
  if (addsFrees && !frees && memory.allocations > 0)
    memory.addNote(Accuracy::Exact,
                   "the deallocation pipeline refuses it, so no free is added");
  return memory;
}
