#include "Buffers/Iteration.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace bufferlens;
using Symbol = Number::Symbol;

/// A value that is further from the one asked for stays a symbol.
static constexpr unsigned kMaxDepth = 32;
static constexpr unsigned kMaxCounters = 64;
/// A launch counts blocks along x, y and z, and then threads.
static constexpr unsigned kAxes = 3;
/// In place of a dimension, these name the bounds of an induction variable.
static constexpr int kLowerBound = -2;
static constexpr int kUpperBound = -3;

LoopNest::LoopNest(Operation *op) {
  for (Operation *loop = op->getParentOp();
       loop && !loop->hasTrait<OpTrait::IsIsolatedFromAbove>();
       loop = loop->getParentOp()) {
    unsigned count = 0;
    auto structured = dyn_cast<linalg::LinalgOp>(loop);
    if (isa<scf::ForOp, affine::AffineForOp>(loop))
      count = 1;
    else if (auto forall = dyn_cast<scf::ForallOp>(loop))
      count = forall.getRank();
    else if (isa<gpu::LaunchOp>(loop))
      count = 2 * kAxes;
    else if (structured)
      count = structured.getNumLoops();
    else if (isa<scf::ParallelOp, affine::AffineParallelOp, tensor::GenerateOp>(
                 loop))
      count = loop->getRegion(0).getNumArguments();
    if (counters.size() + count > kMaxCounters)
      break;
    while (count-- != 0)
      counters.push_back(
          {loop, count,
           structured ? Value() : loop->getRegion(0).getArgument(count)});
  }
  std::ranges::reverse(counters);
}

CounterSet LoopNest::getCountersOf(Operation *loop) const {
  CounterSet set = 0;
  for (auto [index, counter] : llvm::enumerate(counters))
    set |= CounterSet{counter.loop == loop} << index;
  return set;
}

bool bufferlens::isParallelLoop(Operation *op) {
  return isa<scf::ParallelOp, scf::ForallOp, affine::AffineParallelOp,
             gpu::LaunchOp>(op);
}

Number Iteration::makeSymbol(Value value, int dimension) const {
  Number number;
  Operation *holder = value.getParentBlock()->getParentOp();
  for (auto [index, counter] : llvm::enumerate(nest.counters))
    number.counters |= CounterSet{counter.loop->isAncestor(holder)} << index;
  number.symbols.push_back({value, dimension, 1, number.counters});
  return number;
}

std::optional<int64_t> Iteration::Bounds::count() const {
  std::optional<int64_t> length = (upper - lower).getConstant();
  std::optional<int64_t> stride = step.getConstant();
  if (length && *length <= 0)
    return 0;
  if (!length || !stride || *stride <= 0)
    return std::nullopt;
  return llvm::divideCeilSigned(*length, *stride);
}

Number Iteration::getExtreme(AffineMap map, ValueRange operands, bool isMax,
                             Symbol otherwise) {
  SmallVector<Number, 2> numbers;
  for (AffineExpr result : map.getResults())
    numbers.push_back(get(result, map.getNumDims(), operands));
  return chooseExtreme(numbers, isMax, otherwise);
}

Iteration::Bounds Iteration::getBounds(unsigned counter) {
  auto [loop, dimension, variable] = nest.counters[counter];
  Symbol lower{variable, kLowerBound};
  Symbol upper{variable, kUpperBound};
  if (auto op = dyn_cast<scf::ForOp>(loop)) {
    Bounds bounds{get(op.getLowerBound()), get(op.getUpperBound()),
                  get(op.getStep())};
    std::optional<uint64_t> from = bounds.lower.getConstant();
    std::optional<uint64_t> to = bounds.upper.getConstant();
    if (op.getUnsignedCmp() && from && to && *from >= *to)
      return {0, 0};
    bounds.upper.overflows |=
        op.getUnsignedCmp() &&
        (bounds.lower.constant < 0 || bounds.upper.constant < 0);
    return bounds;
  }
  if (auto op = dyn_cast<affine::AffineForOp>(loop))
    return {getExtreme(op.getLowerBoundMap(), op.getLowerBoundOperands(),
                       /*isMax=*/true, lower),
            getExtreme(op.getUpperBoundMap(), op.getUpperBoundOperands(),
                       /*isMax=*/false, upper),
            op.getStepAsInt()};
  if (auto op = dyn_cast<affine::AffineParallelOp>(loop))
    return {getExtreme(op.getLowerBoundMap(dimension),
                       op.getLowerBoundsOperands(), /*isMax=*/true, lower),
            getExtreme(op.getUpperBoundMap(dimension),
                       op.getUpperBoundsOperands(), /*isMax=*/false, upper),
            op.getSteps()[dimension]};
  if (auto op = dyn_cast<gpu::LaunchOp>(loop))
    return {0,
            get(op->getOperand(op.getAsyncDependencies().size() + dimension))};
  if (isa<tensor::GenerateOp>(loop))
    return {0, getSize(loop->getResult(0), dimension)};
  if (auto op = dyn_cast<linalg::LinalgOp>(loop)) {
    Value operand;
    unsigned operandDimension = 0;
    Bounds bounds;
    if (succeeded(op.mapIterationSpaceDimToOperandDim(dimension, operand,
                                                      operandDimension)))
      bounds.upper = getSize(operand, operandDimension);
    return bounds;
  }
  auto op = cast<LoopLikeOpInterface>(loop);
  return {get((*op.getLoopLowerBounds())[dimension]),
          get((*op.getLoopUpperBounds())[dimension]),
          get((*op.getLoopSteps())[dimension])};
}

Number Iteration::getCounter(unsigned counter) {
  int64_t at = position[counter];
  Value variable = nest.counters[counter].variable;
  Number number;
  number.overflows = true;
  if (at == kAny) {
    number = variable ? makeSymbol(variable) : number;
  } else {
    Bounds bounds = getBounds(counter);
    std::optional<int64_t> count = bounds.count();
    if (at >= 0 || count)
      number = bounds.lower + bounds.step * (at >= 0 ? at : *count + at);
    else if (bounds.step.is(1))
      number = bounds.upper + at;
    if (count)
      number.counters |= bounds.upper.counters;
  }
  number.counters |= CounterSet{1} << counter;
  return number;
}

std::optional<Number> Iteration::findCounter(Operation *loop,
                                             unsigned dimension) {
  for (auto [index, counter] : llvm::enumerate(nest.counters))
    if (counter.loop == loop && counter.dimension == dimension)
      return getCounter(index);
  return std::nullopt;
}

Number Iteration::computeArgument(BlockArgument argument) {
  for (auto [index, counter] : llvm::enumerate(nest.counters))
    if (counter.variable == argument)
      return getCounter(index);
  Operation *loop = argument.getOwner()->getParentOp();
  CounterSet own = nest.getCountersOf(loop);
  if (!own)
    return makeSymbol(argument);
  unsigned first = llvm::countr_zero(own);
  unsigned number = argument.getArgNumber();
  if (isa<gpu::LaunchOp>(loop) && argument.getOwner()->isEntryBlock() &&
      number < 4 * kAxes)
    return getBounds(first + number - 2 * kAxes).upper;

  // A carried value that grows by a constant is an induction variable too.
  auto counted = dyn_cast<scf::ForOp>(loop);
  auto yield = counted ? dyn_cast<scf::YieldOp>(counted.getBody()->back())
                       : scf::YieldOp();
  if (!yield || position[first] == kAny || number > yield.getNumOperands())
    return makeSymbol(argument);
  auto sum = yield.getOperand(number - 1).getDefiningOp<arith::AddIOp>();
  std::optional<int64_t> growth = sum && sum.getLhs() == argument
                                      ? getConstantIntValue(sum.getRhs())
                                      : std::nullopt;
  std::optional<int64_t> count = getBounds(first).count();
  int64_t at = position[first];
  if (!growth || (at < 0 && !count))
    return makeSymbol(argument);
  Number value = get(counted.getInitArgs()[number - 1]) +
                 Number(*growth) * (at < 0 ? *count + at : at);
  value.counters |= own;
  return value;
}

Number Iteration::compute(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return computeArgument(cast<BlockArgument>(value));
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return get(apply.getMap().getResult(0), apply.getMap().getNumDims(),
               op->getOperands());
  if (isa<affine::AffineMinOp, affine::AffineMaxOp>(op))
    return getExtreme(op->getAttrOfType<AffineMapAttr>("map").getValue(),
                      op->getOperands(), isa<affine::AffineMaxOp>(op), {value});

  std::optional<Number> number;
  auto findInLaunch = [&](gpu::Dimension axis, bool isThread, bool isSize) {
    CounterSet own = nest.getCountersOf(op->getParentOfType<gpu::LaunchOp>());
    unsigned counter = llvm::countr_zero(own) + static_cast<unsigned>(axis) +
                       (isThread ? kAxes : 0);
    if (own)
      number = isSize ? getBounds(counter).upper : getCounter(counter);
  };
  if (isa<memref::DimOp, tensor::DimOp>(op)) {
    std::optional<int64_t> dimension = get(op->getOperand(1)).getConstant();
    auto type = cast<ShapedType>(op->getOperand(0).getType());
    if (dimension && type.hasRank() && *dimension >= 0 &&
        *dimension < type.getRank())
      number = getSize(op->getOperand(0), *dimension);
  } else if (isa<memref::RankOp, tensor::RankOp>(op)) {
    if (auto type = cast<ShapedType>(op->getOperand(0).getType());
        type.hasRank())
      number = type.getRank();
  } else if (auto index = dyn_cast<linalg::IndexOp>(op)) {
    number = findCounter(op->getParentOp(), index.getDim());
  } else if (auto thread = dyn_cast<gpu::ThreadIdOp>(op)) {
    findInLaunch(thread.getDimension(), /*isThread=*/true, /*isSize=*/false);
  } else if (auto block = dyn_cast<gpu::BlockIdOp>(op)) {
    findInLaunch(block.getDimension(), /*isThread=*/false, /*isSize=*/false);
  } else if (auto threads = dyn_cast<gpu::BlockDimOp>(op)) {
    findInLaunch(threads.getDimension(), /*isThread=*/true, /*isSize=*/true);
  } else if (auto blocks = dyn_cast<gpu::GridDimOp>(op)) {
    findInLaunch(blocks.getDimension(), /*isThread=*/false, /*isSize=*/true);
  } else if (op->isRegistered() && op->getNumResults() == 1) {
    number = computeArithmetic(op);
  }
  return number ? *number : makeSymbol(value);
}

Number Iteration::get(OpFoldResult operand) {
  auto value = dyn_cast<Value>(operand);
  if (!value)
    return cast<IntegerAttr>(cast<Attribute>(operand)).getInt();
  Type type = value.getType();
  if (!type.isIntOrIndex())
    return makeSymbol(value);
  unsigned width = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  if (width > 64 || width == 0)
    return makeSymbol(value);
  if (APInt constant; matchPattern(value, m_ConstantInt(&constant)))
    return width == 1 ? constant.getBoolValue() : constant.getSExtValue();
  if (auto found = known.find(value); found != known.end())
    return found->second;
  if (depth == kMaxDepth)
    return makeSymbol(value);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Number number = compute(value);
  if (number.overflows || !(width == 1 ? llvm::isUInt<1>(number.constant)
                                       : llvm::isIntN(width, number.constant)))
    number = makeSymbol(value);
  return known[value] = number;
}

std::optional<Number> Iteration::computeSize(Value shaped, unsigned dimension) {
  auto type = cast<ShapedType>(shaped.getType());
  auto getSameOf = [&](Value source) -> std::optional<Number> {
    auto sourceType = dyn_cast<ShapedType>(source.getType());
    if (!sourceType || !sourceType.hasRank() ||
        sourceType.getRank() != type.getRank())
      return std::nullopt;
    return getSize(source, dimension);
  };
  auto getDynamic = [&](ValueRange sizes) -> std::optional<Number> {
    unsigned index = type.getDynamicDimIndex(dimension);
    return index < sizes.size() ? std::optional(get(sizes[index]))
                                : std::nullopt;
  };
  Operation *op = shaped.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (isa<memref::AllocOp, memref::AllocaOp, tensor::EmptyOp,
          tensor::GenerateOp>(op))
    return getDynamic(op->getOperands());
  if (auto device = dyn_cast<gpu::AllocOp>(op))
    return getDynamic(device.getDynamicSizes());
  if (auto tensor = dyn_cast<bufferization::AllocTensorOp>(op))
    return getDynamic(tensor.getDynamicSizes());
  if (auto view = dyn_cast<memref::ViewOp>(op))
    return getDynamic(view.getSizes());
  if (isa<memref::ReallocOp>(op))
    return getDynamic(op->getOperands().drop_front());
  if (isa<memref::CastOp, tensor::CastOp, memref::AssumeAlignmentOp,
          memref::MemorySpaceCastOp, bufferization::CloneOp,
          bufferization::ToBufferOp, bufferization::ToTensorOp>(op))
    return getSameOf(op->getOperand(0));
  if (isa<memref::SubViewOp, tensor::ExtractSliceOp>(op)) {
    SmallVector<OpFoldResult> sizes =
        cast<OffsetSizeAndStrideOpInterface>(op).getMixedSizes();
    if (std::ssize(sizes) == type.getRank())
      return get(sizes[dimension]);
  }
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op);
      writer && isa<TensorType>(type) &&
      writer.getNumDpsInits() == op->getNumResults())
    return getSameOf(writer.getTiedOpOperand(cast<OpResult>(shaped))->get());
  return std::nullopt;
}

Number Iteration::getSize(Value shaped, unsigned dimension) {
  auto type = cast<ShapedType>(shaped.getType());
  if (!type.isDynamicDim(dimension))
    return type.getDimSize(dimension);
  llvm::SaveAndRestore deeper(depth, std::min(depth + 1, kMaxDepth));
  std::optional<Number> size =
      depth < kMaxDepth ? computeSize(shaped, dimension) : std::nullopt;
  return size ? *size : makeSymbol(shaped, static_cast<int>(dimension));
}
