// The part of an iteration that computes with numbers.
#include "Buffers/Iteration.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringSwitch.h"

using namespace bufferlens;
using Symbol = Number::Symbol;

bool Number::hasSymbolOf(CounterSet set) const {
  return overflows || llvm::any_of(symbols, [&](const Symbol &symbol) {
           return symbol.variesWith & set;
         });
}

Number Number::operator+(const Number &other) const {
  Number sum = *this;
  sum.counters |= other.counters;
  sum.isIrregular |= other.isIrregular;
  sum.overflows |= other.overflows ||
                   llvm::AddOverflow(constant, other.constant, sum.constant);
  for (const Symbol &symbol : other.symbols) {
    Symbol *same = llvm::find_if(sum.symbols, [&](const Symbol &ours) {
      return ours.value == symbol.value && ours.dimension == symbol.dimension;
    });
    if (same == sum.symbols.end())
      sum.symbols.push_back(symbol);
    else if (llvm::AddOverflow(same->factor, symbol.factor, same->factor))
      sum.overflows = true;
    else if (same->factor == 0)
      sum.symbols.erase(same);
  }
  return sum;
}

Number Number::operator*(int64_t factor) const {
  Number product = *this;
  if (factor == 0)
    product.symbols.clear();
  product.overflows |= llvm::MulOverflow(constant, factor, product.constant);
  for (Symbol &symbol : product.symbols)
    product.overflows |=
        llvm::MulOverflow(symbol.factor, factor, symbol.factor);
  return product;
}

/// `result`, which was computed from `inputs`.
static Number derive(Number result, ArrayRef<Number> inputs) {
  for (const Number &input : inputs) {
    result.counters |= input.counters;
    result.isIrregular |= input.isIrregular;
  }
  return result;
}

static Number deriveSymbol(Symbol symbol, ArrayRef<Number> inputs) {
  Number number = derive(0, inputs);
  symbol.variesWith = number.counters;
  for (const Number &input : inputs)
    for (const Symbol &source : input.symbols)
      symbol.isClamped |= source.isClamped;
  number.symbols.push_back(symbol);
  return number;
}

Number Iteration::chooseExtreme(ArrayRef<Number> numbers, bool isMax,
                                Symbol otherwise) {
  otherwise.isClamped = true;
  const Number *best = numbers.begin();
  if (numbers.empty())
    return deriveSymbol(otherwise, numbers);
  for (const Number &number : numbers.drop_front()) {
    std::optional<int64_t> lead = (number - *best).getConstant();
    if (!lead)
      return deriveSymbol(otherwise, numbers);
    if ((*lead > 0) == isMax)
      best = &number;
  }
  return derive(*best, numbers);
}

namespace {
enum class Operator : uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  CeilDivide,
  Remainder,
  Modulo,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Min,
  Max
};
} // namespace

static std::optional<int64_t> fold(Operator kind, int64_t a, int64_t b) {
  constexpr int64_t kMaxShift = 62;
  auto when = [](bool isDefined, auto compute) {
    return isDefined ? std::optional<int64_t>(compute()) : std::nullopt;
  };
  switch (kind) {
  case Operator::Divide:
    return when(b > 0, [&] { return a / b; });
  case Operator::FloorDivide:
    return when(b > 0, [&] { return llvm::divideFloorSigned(a, b); });
  case Operator::CeilDivide:
    return when(b > 0, [&] { return llvm::divideCeilSigned(a, b); });
  case Operator::Remainder:
    return when(b > 0, [&] { return a % b; });
  case Operator::Modulo:
    return when(b > 0, [&] { return llvm::mod(a, b); });
  case Operator::ShiftLeft:
    return b < 0 || b > kMaxShift
               ? std::nullopt
               : (Number(a) * (int64_t{1} << b)).getConstant();
  case Operator::ShiftRight:
    return when(b >= 0 && b <= kMaxShift, [&] { return a >> b; });
  case Operator::And:
    return a & b;
  case Operator::Or:
    return a | b;
  case Operator::Xor:
    return a ^ b;
  default:
    return std::nullopt;
  }
}

static std::optional<Number> apply(Operator kind, const Number &a,
                                   const Number &b) {
  std::optional<int64_t> left = a.getConstant();
  std::optional<int64_t> right = b.getConstant();
  if (kind == Operator::Add)
    return a + b;
  if (kind == Operator::Subtract)
    return a - b;
  if (kind == Operator::Multiply && (left || right))
    return derive(left ? b * *left : a * *right, {a, b});
  std::optional<int64_t> folded =
      left && right ? fold(kind, *left, *right) : std::nullopt;
  if (!folded)
    return std::nullopt;
  Number result = derive(*folded, {a, b});
  result.isIrregular |= result.counters && kind >= Operator::Remainder;
  return result;
}

Number Iteration::get(AffineExpr expression, unsigned numDims,
                      ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return get(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return get(operands[numDims + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Number a = get(binary.getLHS(), numDims, operands);
  Number b = get(binary.getRHS(), numDims, operands);
  AffineExprKind kind = binary.getKind();
  Number unknown = derive(0, {a, b});
  unknown.overflows = true;
  return apply(kind == AffineExprKind::Add       ? Operator::Add
               : kind == AffineExprKind::Mul     ? Operator::Multiply
               : kind == AffineExprKind::Mod     ? Operator::Modulo
               : kind == AffineExprKind::CeilDiv ? Operator::CeilDivide
                                                 : Operator::FloorDivide,
               a, b)
      .value_or(unknown);
}

static std::optional<bool> compare(arith::CmpIOp op, const Number &a,
                                   const Number &b) {
  auto holds = [&](int64_t x, int64_t y) {
    return arith::applyCmpPredicate(op.getPredicate(),
                                    APInt(64, x, /*isSigned=*/true),
                                    APInt(64, y, /*isSigned=*/true));
  };
  if (op.getLhs().getType().isInteger(1) &&
      op.getPredicate() > arith::CmpIPredicate::ne)
    return std::nullopt;
  if (a.getConstant() && b.getConstant())
    return holds(a.constant, b.constant);
  // There are inputs for which neither side wraps round.
  if (std::optional<int64_t> lead = (a - b).getConstant())
    return holds(*lead > 0, *lead < 0);
  return std::nullopt;
}

/// The ops of `arith` and of `index` have nearly the same names.
static Operator getOperator(StringRef name) {
  return llvm::StringSwitch<Operator>(name)
      .Cases({"addi", "add"}, Operator::Add)
      .Cases({"subi", "sub"}, Operator::Subtract)
      .Cases({"muli", "mul"}, Operator::Multiply)
      .Cases({"divsi", "divui", "divs", "divu"}, Operator::Divide)
      .Cases({"floordivsi", "floordivs"}, Operator::FloorDivide)
      .Cases({"ceildivsi", "ceildivui", "ceildivs", "ceildivu"},
             Operator::CeilDivide)
      .Cases({"remsi", "remui", "rems", "remu"}, Operator::Remainder)
      .Cases({"shli", "shl"}, Operator::ShiftLeft)
      .Cases({"shrsi", "shrui", "shrs", "shru"}, Operator::ShiftRight)
      .Cases({"andi", "and"}, Operator::And)
      .Cases({"ori", "or"}, Operator::Or)
      .Cases({"xori", "xor"}, Operator::Xor)
      .Cases({"minsi", "minui", "mins", "minu"}, Operator::Min)
      .Cases({"maxsi", "maxui", "maxs", "maxu"}, Operator::Max)
      .Default(Operator::None);
}

std::optional<Number> Iteration::computeArithmetic(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect != "arith" && dialect != "index")
    return std::nullopt;
  SmallVector<Number, 3> inputs;
  for (Value operand : op->getOperands())
    inputs.push_back(get(operand));
  Value result = op->getResult(0);
  StringRef name = op->getName().stripDialect();
  Operator kind = getOperator(name);
  Symbol symbol{.value = result,
                .isClamped = kind >= Operator::Remainder ||
                             isa<arith::SelectOp, arith::ExtUIOp>(op)};
  bool isUnsigned = name.ends_with("ui") || name.ends_with("u");
  bool isFlag = !inputs.empty() && op->getOperand(0).getType().isInteger(1);
  if (isUnsigned && llvm::any_of(inputs, [](const Number &input) {
        return input.constant < 0 && input.symbols.empty();
      }))
    return deriveSymbol(symbol, inputs);

  std::optional<Number> number;
  if (auto comparison = dyn_cast<arith::CmpIOp>(op)) {
    if (std::optional<bool> holds = compare(comparison, inputs[0], inputs[1]))
      number = Number(*holds);
  } else if (isa<arith::SelectOp>(op)) {
    if (std::optional<int64_t> holds = inputs[0].getConstant())
      number = inputs[*holds ? 1 : 2];
  } else if (isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
                 arith::ExtUIOp, arith::TruncIOp>(op) ||
             name == "casts" || name == "castu") {
    if (!isFlag || isUnsigned)
      return inputs[0];
  } else if (isFlag && (kind == Operator::And || kind == Operator::Or)) {
    int64_t decisive = kind == Operator::Or;
    if (inputs[0].is(decisive) || inputs[1].is(1 - decisive))
      number = inputs[0];
    else if (inputs[1].is(decisive) || inputs[0].is(1 - decisive))
      number = inputs[1];
  } else if (kind >= Operator::Min && !isFlag) {
    return chooseExtreme(inputs, kind == Operator::Max, symbol);
  } else if (kind != Operator::None) {
    if (std::optional<Number> value = apply(kind, inputs[0], inputs[1]))
      return value;
  }
  if (!number)
    return deriveSymbol(symbol, inputs);
  number = derive(*number, inputs);
  number->isIrregular |= number->counters != 0;
  return number;
}
