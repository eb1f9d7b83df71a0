// The part of the tracer that tells what is known of flags and numbers.
#include "Buffers/Tracer.h"
#include "Buffers/Views.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace bufferlens;
using arith::CmpIPredicate;

/// How far the ops that made a buffer are followed back, and how many of its
/// users are looked at.
static constexpr unsigned kMaxSources = 32;

static Term constantTerm(int64_t value) { return {.constant = value}; }

/// The width of an integer that a term can stand for, or 0.
static unsigned getTermWidth(Value value) {
  unsigned width = value.getType().isIntOrIndex()
                       ? ConstantIntRanges::getStorageBitwidth(value.getType())
                       : 0;
  return width <= 64 ? width : 0;
}

Term Tracer::newTerm(Trust trust, uint64_t inputs) {
  return {std::nullopt, ++numTerms, inputs, trust};
}

Tracer::Fact Tracer::makeScalar(Value value, Term term) {
  unsigned width = getTermWidth(value);
  if (width == 1)
    return {.truth = trace.conditions.get({.term = term, .condition = value})};
  if (width != 0) {
    term.min = std::max(term.min, llvm::minIntN(width));
    term.max = std::min(term.max, llvm::maxIntN(width));
  }
  return {.term = term};
}

Tracer::Fact Tracer::makeFirstIndex(Value inductionVariable) {
  auto loop = dyn_cast<LoopLikeOpInterface>(
      inductionVariable.getParentBlock()->getParentOp());
  std::optional<OpFoldResult> lower =
      loop && loop.getSingleInductionVar() == inductionVariable
          ? loop.getSingleLowerBound()
          : std::nullopt;
  std::optional<int64_t> first =
      lower ? getConstantIntValue(*lower) : std::nullopt;
  return {.term = first ? constantTerm(*first) : newTerm(Trust::Unsure)};
}

Term Tracer::getTerm(Value value) {
  if (value.getType().isInteger(1))
    return newTerm(Trust::Flag);
  if (!isBuffer(value))
    return getFact(value).term;
  // The sizes of an argument are inputs; those of other buffers are computed.
  auto getInput = [&](Value buffer) -> uint64_t {
    auto argument = dyn_cast<BlockArgument>(buffer);
    return argument && argument.getOwner() == &trace.body->front()
               ? uint64_t{2} << (argument.getArgNumber() % 63)
               : 0;
  };
  if (uint64_t input = getInput(value))
    return newTerm(Trust::Input, input);
  uint64_t inputs = 0;
  for (unsigned step = 0; value && step < kMaxSources; ++step) {
    inputs |= getInput(value);
    if (Operation *op = value.getDefiningOp())
      for (Value operand : op->getOperands())
        if (operand.getType().isIndex())
          inputs |= getTerm(operand).inputs;
    value = getViewSource(value);
  }
  return newTerm(Trust::Unsure, inputs);
}

Term Tracer::getTermOrConstant(OpFoldResult number) {
  if (auto value = dyn_cast<Value>(number))
    return getTerm(value);
  return constantTerm(cast<IntegerAttr>(cast<Attribute>(number)).getInt());
}

/// The constant or the value that a size or a rank is known to be, or null.
static OpFoldResult findKnownSize(Operation *op) {
  if (!isa<memref::DimOp, memref::RankOp, tensor::DimOp, tensor::RankOp>(op))
    return {};
  Value source = op->getOperand(0);
  auto type = cast<ShapedType>(source.getType());
  if (!type.hasRank())
    return {};
  if (op->getNumOperands() == 1)
    return getAsIndexOpFoldResult(op->getContext(), type.getRank());
  int64_t dimension = getConstantIntValue(op->getOperand(1)).value_or(-1);
  if (dimension < 0 || dimension >= type.getRank())
    return {};
  if (!type.isDynamicDim(dimension))
    return getAsIndexOpFoldResult(op->getContext(), type.getDimSize(dimension));
  Operation *allocation = source.getDefiningOp();
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(allocation))
    return {};
  return getAsOpFoldResult(
      allocation->getOperand(type.getDynamicDimIndex(dimension)));
}

/// Rules out the values that the op's result cannot have.
void Tracer::narrow(Term &term, Value result) {
  Operation *op = result.getDefiningOp();
  StringRef name = op->getName().stripDialect();
  if (name == "dim" || name == "rank" || name == "absi")
    term.min = 0;
  // These rule out some too, which a range does not show.
  if (name.starts_with("min") || name.starts_with("max") || name == "select")
    term.trust = std::max(term.trust, Trust::Unsure);
  auto inferring = dyn_cast<InferIntRangeInterface>(op);
  if (!inferring || getTermWidth(result) <= 1 ||
      !isa<arith::ArithDialect, index::IndexDialect>(op->getDialect()) ||
      !llvm::all_of(op->getOperands(), getTermWidth))
    return;
  SmallVector<ConstantIntRanges, 2> ranges;
  for (Value operand : op->getOperands()) {
    unsigned width = getTermWidth(operand);
    Term known = width > 1 ? getTerm(operand) : Term();
    auto toBits = [&](int64_t bound) {
      return APInt(64, known.constant.value_or(bound), /*isSigned=*/true)
          .truncSSat(width);
    };
    ranges.push_back(
        ConstantIntRanges::fromSigned(toBits(known.min), toBits(known.max)));
  }
  inferring.inferResultRanges(ranges,
                              [&](Value value, const ConstantIntRanges &range) {
                                if (value != result)
                                  return;
                                term.min = range.smin().getSExtValue();
                                term.max = range.smax().getSExtValue();
                              });
}

/// Whether a load from it may give back what an earlier iteration has stored.
static bool isStoredTo(Value buffer) {
  unsigned numSeen = 0;
  for (Operation *user : buffer.getUsers()) {
    if (isa<memref::StoreOp, affine::AffineStoreOp>(user))
      return true;
    if (++numSeen == kMaxSources)
      break;
  }
  return false;
}

Term Tracer::combineTerms(ValueRange values) {
  Term result = newTerm(Trust::Input);
  for (Value value : values) {
    Term term = getTerm(value);
    result.inputs |= term.inputs;
    result.trust = std::max(result.trust, term.trust);
  }
  // Constants decide it, though the model does not compute how.
  if (result.inputs == 0)
    result.trust = std::max(result.trust, Trust::Unsure);
  return result;
}

/// A term with the sign of `a - b`.
Term Tracer::subtract(const Term &a, const Term &b, bool isSigned) {
  Trust trust = std::max(a.trust, b.trust);
  if (a.inputs & b.inputs)
    trust = std::max(trust, Trust::Unsure);
  Term fresh = newTerm(trust, a.inputs | b.inputs);
  if (a.constant || b.constant)
    return newTerm(std::max(trust, Trust::Unsure));
  return differences.try_emplace({a.id, b.id, isSigned}, fresh).first->second;
}

/// Whether their aligned pointers are equal.
Cond Tracer::isSameBuffer(const Targets &a, const Targets &b) {
  Cond same;
  for (const Target &x : a)
    for (const Target &y : b) {
      const Buffer &first = trace.buffers[x.buffer];
      const Buffer &second = trace.buffers[y.buffer];
      Cond both = x.when & y.when;
      if (x.buffer == y.buffer && x.shown->keepsBase && y.shown->keepsBase) {
        same |= both;
        continue;
      }
      // The address of a freed buffer may have been given to the other.
      bool mayBeOne =
          x.buffer == y.buffer || (first.isShared() && second.isShared());
      Cond unsure = mayBeOne ? both : both & (first.freed | second.freed);
      if (!unsure.isNever())
        same |= unsure & newChoice(Trust::Flag);
      else if (Assumption open =
                   first.assumption ? first.assumption : second.assumption)
        trace.controlAssumption = open;
    }
  return same;
}

/// The paths on which a callee's guard holds of these arguments.
Cond Tracer::evaluateGuard(const Summary::Guard &guard, ValueRange arguments) {
  Cond any = Cond::constant(guard.empty());
  for (const auto &clause : guard) {
    Cond all = Cond::always();
    for (auto [index, low, high, holds] : clause) {
      Value argument = arguments[index];
      Cond inRange =
          argument.getType().isInteger(1)
              ? getTruth(argument)
              : trace.conditions.get(
                    {.term = getTerm(argument), .low = low, .high = high});
      all = all & (holds ? inRange : !inRange);
    }
    any |= all;
  }
  return any;
}

Cond Tracer::compare(arith::CmpIOp op) {
  CmpIPredicate predicate = op.getPredicate();
  bool isEquality =
      predicate == CmpIPredicate::eq || predicate == CmpIPredicate::ne;
  auto withPolarity = [&](Cond equal) {
    return predicate == CmpIPredicate::eq ? equal : !equal;
  };
  using Address = memref::ExtractAlignedPointerAsIndexOp;
  auto first = op.getLhs().getDefiningOp<Address>();
  auto second = op.getRhs().getDefiningOp<Address>();
  if (isEquality && first && second)
    return withPolarity(isSameBuffer(getTargets(first.getSource()),
                                     getTargets(second.getSource())));
  if (isEquality && op.getLhs().getType().isInteger(1)) {
    Cond right = getTruth(op.getRhs());
    return withPolarity(getTruth(op.getLhs()).select(right, !right));
  }

  // Bring it to `a == b`, `a < b` or `a <= b`, or the negation of one, with a
  // constant or else the later term on the right.
  Term a = getTerm(op.getLhs());
  Term b = getTerm(op.getRhs());
  bool isSigned = predicate < CmpIPredicate::ult;
  bool isNegated = llvm::is_contained({CmpIPredicate::ne, CmpIPredicate::sgt,
                                       CmpIPredicate::sge, CmpIPredicate::ugt,
                                       CmpIPredicate::uge},
                                      predicate);
  bool isStrict = llvm::is_contained({CmpIPredicate::slt, CmpIPredicate::sge,
                                      CmpIPredicate::ult, CmpIPredicate::uge},
                                     predicate);
  if (!b.constant && (a.constant || a.id > b.id)) {
    std::swap(a, b);
    isNegated ^= !isEquality;
    isStrict ^= !isEquality;
  }
  int64_t bound = b.constant.value_or(0);
  Test test{.term = a,
            .low = isSigned ? Test::kMin : 0,
            .condition = op.getResult(),
            .conditionValue = !isNegated};
  if (!b.constant || bound == Test::kMin || (!isSigned && bound < 0)) {
    test.term = subtract(a, b, isSigned);
    test.low = Test::kMin;
    bound = 0;
  }
  test.high = isStrict ? bound - 1 : bound;
  if (isEquality)
    test.low = bound;
  Cond passes = trace.conditions.get(test);
  return isNegated ? !passes : passes;
}

std::optional<Cond> Tracer::evaluateLogic(Operation *op) {
  auto operand = [&](unsigned index) {
    return getTruth(op->getOperand(index));
  };
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return compare(comparison);
  if (isa<arith::AndIOp>(op))
    return operand(0) & operand(1);
  if (isa<arith::OrIOp>(op))
    return operand(0) | operand(1);
  if (isa<arith::XOrIOp>(op))
    return operand(0).select(!operand(1), operand(1));
  if (isa<arith::SelectOp>(op))
    return operand(0).select(operand(1), operand(2));
  return std::nullopt;
}

/// Gives a fact to each result of `op` that is not a buffer.
void Tracer::defineScalars(Operation *op) {
  if (llvm::all_of(op->getResults(), isBuffer))
    return;
  Value first = op->getResult(0);
  bool isFlag = first.getType().isInteger(1);
  if (APInt value;
      op->hasTrait<OpTrait::ConstantLike>() && first.getType().isIntOrIndex() &&
      matchPattern(op, m_ConstantInt(&value)) && value.getBitWidth() <= 64)
    return define(
        first, makeScalar(first, constantTerm(isFlag ? value.getZExtValue()
                                                     : value.getSExtValue())));
  if (op->hasTrait<OpTrait::ConstantLike>() && !isFlag)
    return define(first, {.term = newTerm(Trust::Input)});
  if (isFlag)
    if (std::optional<Cond> truth = evaluateLogic(op))
      return define(first, {.truth = *truth});

  if (OpFoldResult size = findKnownSize(op))
    return define(first, {.term = getTermOrConstant(size)});

  auto getResultTerm = [&](Value result) {
    if (!op->isRegistered() || op->getNumRegions() != 0)
      return newTerm(Trust::Flag);
    if (isMemoryEffectFree(op)) {
      Term term = combineTerms(op->getOperands());
      narrow(term, result);
      return term;
    }
    // What comes from local memory, or along with a buffer, may be a record
    // of who owns what.
    auto call = dyn_cast<CallOpInterface>(op);
    bool mayBeRecord =
        // A callee's body may compute it from constants, or keep it for us.
        (call && !getSummary(call).isDeclaration) ||
        llvm::any_of(op->getResults(), isBuffer) ||
        llvm::any_of(op->getOperands(), [&](Value operand) {
          return isBuffer(operand) &&
                 llvm::any_of(getFact(operand).targets, [&](const Target &t) {
                   const Buffer &buffer = trace.buffers[t.buffer];
                   return call || buffer.storage != Storage::Argument ||
                          written.contains(t.buffer) || isStoredTo(operand);
                 });
        });
    if (mayBeRecord && result.getType().isIntOrIndex())
      return newTerm(Trust::Flag);
    Term term = combineTerms(op->getOperands());
    return newTerm(Trust::Input, Term::kWorld | (call ? term.inputs : 0));
  };
  for (Value result : op->getResults())
    if (!isBuffer(result))
      define(result, makeScalar(result, getResultTerm(result)));
}
