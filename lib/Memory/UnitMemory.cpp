#include "Memory/UnitMemory.h"

#include "Memory/Chart.h"
#include "Parse/OpaqueForm.h"
#include "Support/Bytes.h"
#include "Tensors/OneShot.h"

#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;

static ChartLabels labelAsWritten(const SourceMap &map) {
  return {[&](Operation *op) { return map.locate(op).span.begin; },
          [&](Value value) {
            if (std::optional<Span> name = map.getDefinition(value))
              return name->begin;
            Operation *op = value.getDefiningOp();
            return map.locate(op ? op : value.getParentRegion()->getParentOp())
                .span.begin;
          },
          [&](Value value) {
            std::string name = map.getName(value);
            return name.empty() ? "(unnamed)" : name;
          }};
}

/// A buffer that bufferization makes is named after the op that it is for.
static ChartLabels labelBufferized(const SourceMap &map, const OneShotRun &run,
                                   func::FuncOp function) {
  ChartLabels written = labelAsWritten(map);
  auto findOp = [&run, function](Operation *op) {
    Operation *source = op ? run.getSource(op) : nullptr;
    return source && function->isAncestor(source) ? source : function;
  };
  auto findArgument = [function](Value value) -> Value {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument && argument.getOwner()->isEntryBlock() &&
                   isa<func::FuncOp>(argument.getOwner()->getParentOp())
               ? function->getRegion(0).getArgument(argument.getArgNumber())
               : nullptr;
  };
  return {[=](Operation *op) { return written.locateOp(findOp(op)); },
          [=](Value value) {
            Value argument = findArgument(value);
            return argument ? written.locateValue(argument)
                            : written.locateOp(findOp(value.getDefiningOp()));
          },
          [=](Value value) -> std::string {
            if (Value argument = findArgument(value))
              return written.getName(argument);
            Operation *source = findOp(value.getDefiningOp());
            if (!source->getNumResults())
              return ("(" + source->getName().stripDialect() + ")").str();
            std::string name = written.getName(source->getResult(0));
            return name.substr(0, name.find('#'));
          }};
}

/// Takes out, for one, the copy of a tile onto itself.
static LogicalResult cleanUp(ModuleOp module) {
  // A public function would have to clone each argument that it returns.
  for (auto function : module.getOps<func::FuncOp>())
    function.setPrivate();
  PassManager passes(module.getContext());
  passes.addPass(createCSEPass());
  passes.addPass(createCanonicalizerPass());
  passes.addPass(bufferization::createDropEquivalentBufferResultsPass());
  return passes.run(module);
}

/// The deallocation pipeline up to its lowering, whose helper buffers would
/// only be noise.
static LogicalResult insertDeallocs(ModuleOp module) {
  PassManager passes(module.getContext());
  passes.addPass(memref::createExpandReallocPass({/*emitDeallocs=*/false}));
  passes.addPass(bufferization::createOwnershipBasedBufferDeallocationPass(
      {/*privateFuncDynamicOwnership=*/true}));
  passes.addPass(createCanonicalizerPass());
  passes.addPass(bufferization::createBufferDeallocationSimplificationPass());
  return passes.run(module);
}

static llvm::Expected<FunctionMemory>
chartBufferized(func::FuncOp function, const SourceMap &map,
                const CheckOptions &options) {
  OneShotRun run(function, options.oneShot);
  if (!run.isPredictable())
    return llvm::createStringError("it has unknown ops or sparse tensors");
  if (!run.getUnsupportedOps().empty())
    return llvm::createStringError(
        "'" + run.getUnsupportedOps().front()->getName().getStringRef() +
        "' has no bufferization");
  if (failed(run.analyze()) || failed(run.insertCopies()) ||
      failed(run.bufferize()) || failed(cleanUp(run.getModule())))
    return llvm::createStringError("One-Shot Bufferize stops: " +
                                   run.getRefusal().reason);

  // The pipeline refuses some IR, such as any that already frees.
  OwningOpRef<ModuleOp> freeing = run.getModule().clone();
  bool frees = succeeded(insertDeallocs(*freeing));
  ModuleOp module = frees ? *freeing : run.getModule();
  Operation *bufferized = module.lookupSymbol(function.getSymName());
  BufferModel model(Subject{module, {bufferized}, options});
  FunctionMemory memory = chartMemory(
      *model.lookup(bufferized), labelBufferized(map, run, function),
      frees ? Deallocation::Manual : Deallocation::Pipeline);
  memory.isBufferized = true;
  if (!frees && memory.allocations > 0)
    memory.caveat = "the deallocation pipeline refuses it, so no free is added";
  return memory;
}

static FunctionMemory chartFunction(FunctionModel &model, const SourceMap &map,
                                    const CheckOptions &options,
                                    bool bufferize) {
  auto function = dyn_cast<func::FuncOp>(model.trace.body->getParentOp());
  std::string caveat;
  if (bufferize && function && holdsTensors(function)) {
    llvm::Expected<FunctionMemory> memory =
        chartBufferized(function, map, options);
    if (memory)
      return *memory;
    caveat = "tensors are left out: " + toString(memory.takeError());
  }
  FunctionMemory memory =
      chartMemory(model, labelAsWritten(map), options.deallocation);
  if (!caveat.empty())
    memory.caveat = caveat;
  return memory;
}

std::vector<FunctionMemory>
bufferlens::getUnitMemory(const ParsedUnit &unit, const CheckOptions &options,
                          bool bufferize) {
  std::vector<FunctionMemory> functions;
  if (!unit.getRoot())
    return functions;
  BufferModel model(unit.getSubject(options));
  for (FunctionModel *function : model.getFunctions()) {
    Operation *op = function->trace.body->getParentOp();
    auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (!name || function->trace.limit == Limit::Nesting)
      continue;
    FunctionMemory &memory = functions.emplace_back(
        chartFunction(*function, unit.getMap(), options, bufferize));
    memory.function = llvm::formatv("{0}", FlatSymbolRefAttr::get(name));
    Span span = unit.getMap().locate(op).span;
    memory.offset = span.begin;
    memory.endOffset = span.end;
  }
  return functions;
}

std::optional<ValueMemory>
bufferlens::getValueMemory(const ParsedUnit &unit, const CheckOptions &options,
                           Value value) {
  Operation *op = value.getDefiningOp();
  // The types of an op that did not parse are guesses.
  if (!isa<BaseMemRefType, TensorType>(value.getType()) ||
      (op && op->getName().getStringRef() == kOpaqueOpName))
    return std::nullopt;
  ValueMemory found{unit.getMap().getName(value), formatSize(value.getType())};
  if (isa<TensorType>(value.getType()))
    return found;
  BufferModel model(unit.getSubject(options));
  FunctionModel *function =
      model.lookup(op ? op : value.getParentRegion()->getParentOp());
  // Of a function that was only partly followed, "never used" could be false.
  if (function && function->trace.isComplete())
    found.memory = chartMemory(*function, labelAsWritten(unit.getMap()),
                               options.deallocation, value);
  return found;
}
