#include "Tensors/OneShot.h"

#include "Dialects/DeclaredOp.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Bufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringSwitch.h"

using namespace bufferlens;
using namespace mlir::bufferization;

static bool hasType(Operation *op, function_ref<bool(Type)> matches) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (llvm::any_of(block.getArgumentTypes(), matches))
        return true;
  auto function = dyn_cast<func::FuncOp>(op);
  if (function && (llvm::any_of(function.getArgumentTypes(), matches) ||
                   llvm::any_of(function.getResultTypes(), matches)))
    return true;
  return llvm::any_of(op->getOperandTypes(), matches) ||
         llvm::any_of(op->getResultTypes(), matches);
}

bool bufferlens::touchesTensors(Operation *op) {
  return hasType(op, llvm::IsaPred<TensorType>);
}

bool bufferlens::holdsTensors(Operation *op) {
  auto stopAtTensor = [](Operation *nested) {
    return touchesTensors(nested) ? WalkResult::interrupt()
                                  : WalkResult::advance();
  };
  return op->walk(stopAtTensor).wasInterrupted();
}

/// A sparse tensor goes through the sparsifier, not through One-Shot alone.
static bool isSparse(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getEncoding() &&
         tensor.getEncoding().getDialect().getNamespace() == "sparse_tensor";
}

static OneShotBufferizationOptions translate(const OneShotOptions &given) {
  using Heuristic = OneShotBufferizationOptions::AnalysisHeuristic;
  OneShotBufferizationOptions options;
  options.allowReturnAllocsFromLoops = true;
  options.allowUnknownOps = given.allowUnknownOps;
  options.bufferizeFunctionBoundaries = given.functionBoundaries;
  options.analysisHeuristic = llvm::StringSwitch<Heuristic>(given.heuristic)
                                  .Case("top-down", Heuristic::TopDown)
                                  .Case("bottom-up-from-terminators",
                                        Heuristic::BottomUpFromTerminators)
                                  .Default(Heuristic::BottomUp);
  options.setFunctionBoundaryTypeConversion(
      llvm::StringSwitch<LayoutMapOption>(given.functionBoundaryLayout)
          .Case("identity-layout-map", LayoutMapOption::IdentityLayoutMap)
          .Case("fully-dynamic-layout-map",
                LayoutMapOption::FullyDynamicLayoutMap)
          .Default(LayoutMapOption::InferLayoutMap));
  if (given.unknownTypeLayout == "identity-layout-map")
    options.unknownTypeConverterFn = [](TensorType type, Attribute space,
                                        const BufferizationOptions &) {
      return getMemRefTypeWithStaticIdentityLayout(type, space);
    };
  return options;
}

/// The function, then every symbol beside it that it refers to, however
/// indirectly.
static SetVector<Operation *> collectSymbols(func::FuncOp function) {
  DenseMap<StringAttr, Operation *> siblings;
  for (Operation &op : *function->getBlock())
    if (auto name =
            op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
      siblings.try_emplace(name, &op);

  SetVector<Operation *> needed;
  needed.insert(function);
  for (size_t i = 0; i < needed.size(); ++i)
    needed[i]->walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](SymbolRefAttr reference) {
        if (Operation *symbol = siblings.lookup(reference.getRootReference()))
          needed.insert(symbol);
      });
    });
  return needed;
}

OneShotRun::OneShotRun(func::FuncOp function, const OneShotOptions &given)
    : options(translate(given)),
      handler(function.getContext(), [this](Diagnostic &diagnostic) {
        // A later error only says that the earlier one was fatal.
        if (diagnostic.getSeverity() == DiagnosticSeverity::Error &&
            refusal.reason.empty())
          refusal = {getSource(diagnostic.getLocation()), diagnostic.str()};
      }) {
  MLIRContext *context = function.getContext();
  // Without its dialect, One-Shot silently puts every operand out of place.
  context->loadDialect<BufferizationDialect, memref::MemRefDialect,
                       tensor::TensorDialect, arith::ArithDialect>();
  SetVector<Operation *> needed = collectSymbols(function);
  for (Operation *symbol : needed)
    inspect(symbol);
  if (!predictable)
    return;

  module = ModuleOp::create(UnknownLoc::get(context));
  for (Operation *symbol : needed)
    module->push_back(symbol->clone(mapping));
  copy = cast<func::FuncOp>(mapping.lookup(function.getOperation()));
  auto noFile = StringAttr::get(context);
  for (auto [index, source] : llvm::enumerate(sources))
    mapping.lookup(source)->setLoc(FileLineColLoc::get(noFile, index, 0));
  module->walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      argument.setLoc(block->getParentOp()->getLoc());
  });
  module->walk([](ToTensorOp op) { op.setRestrict(true); });
}

void OneShotRun::inspect(Operation *symbol) {
  symbol->walk<WalkOrder::PreOrder>([&](Operation *op) {
    sources.push_back(op);
    // An unknown op matters if it has tensors, or decides what runs next.
    // TableGen does not tell how an op is bufferized.
    bool isUnknown = !op->isRegistered() || isDeclaredOp(op);
    bool isOpaque = isUnknown || op->hasAttr(kSummaryAttr);
    bool steers =
        isUnknown && (op->getNumRegions() || op == &op->getBlock()->back());
    if (steers || (isOpaque && touchesTensors(op)) || hasType(op, isSparse))
      predictable = false;
    auto call = dyn_cast<func::CallOp>(op);
    if (call && !SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                    op, call.getCalleeAttr()))
      predictable = false;
    if (!options.allowUnknownOps && touchesTensors(op) &&
        options.isOpAllowed(op) && !isa<BufferizableOpInterface>(op) &&
        !isOpTriviallyDead(op))
      unsupported.push_back(op);
  });
}

void OneShotRun::eliminateEmptyTensors() {
  IRRewriter rewriter(copy.getContext());
  // If this fails, so will `analyze`.
  (void)bufferization::eliminateEmptyTensors(rewriter, *module);
}

LogicalResult OneShotRun::analyze() {
  state.emplace(*module, options);
  return options.bufferizeFunctionBoundaries ? analyzeModuleOp(*module, *state)
                                             : analyzeOp(*module, *state);
}

LogicalResult OneShotRun::insertCopies() {
  return insertTensorCopies(*module, *state, symbols);
}

LogicalResult OneShotRun::bufferize() {
  // The copy for a `to_buffer` gets the location of the tensor, so only its
  // place, between two markers, tells what it is for.
  SmallVector<std::pair<Operation *, Operation *>> markers;
  copy.walk([&](ToBufferOp op) {
    OpBuilder builder(op);
    auto mark = [&] {
      return UnrealizedConversionCastOp::create(
          builder, op.getLoc(), builder.getI1Type(), ValueRange());
    };
    Operation *before = mark();
    builder.setInsertionPointAfter(op);
    markers.emplace_back(before, mark());
  });
  if (failed(options.bufferizeFunctionBoundaries
                 ? bufferizeModuleOp(*module, options, symbols)
                 : bufferizeOp(*module, options, symbols)))
    return failure();

  for (auto [before, after] : markers) {
    for (Operation *op = before; op != after; op = op->getNextNode()) {
      op->setLoc(before->getLoc());
      if (isa<memref::CopyOp>(op))
        layoutCopies.push_back(getSource(before));
    }
    before->erase();
    after->erase();
  }
  return success();
}

Operation *OneShotRun::getSource(Location location) const {
  auto place = location->findInstanceOf<FileLineColLoc>();
  return place && place.getLine() < sources.size() ? sources[place.getLine()]
                                                   : nullptr;
}

Value OneShotRun::getSource(Value value) const {
  if (auto result = dyn_cast<OpResult>(value))
    return getSource(result.getOwner())->getResult(result.getResultNumber());
  auto argument = cast<BlockArgument>(value);
  Region *region = argument.getParentRegion();
  Region &source =
      getSource(region->getParentOp())->getRegion(region->getRegionNumber());
  auto block = std::next(
      source.begin(),
      std::distance(region->begin(), argument.getOwner()->getIterator()));
  return block->getArgument(argument.getArgNumber());
}

OpOperand *OneShotRun::getSource(OpOperand *operand) const {
  return &getSource(operand->getOwner())
              ->getOpOperand(operand->getOperandNumber());
}

unsigned OneShotRun::getOrder(Operation *op) {
  return cast<FileLineColLoc>(op->getLoc()).getLine();
}
