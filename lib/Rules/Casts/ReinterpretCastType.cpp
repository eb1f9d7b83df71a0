// The fix for a vague type changes no operand, so the value stays the same:
//
//   sizes: [2, 3], strides: [3, 1] ... to memref<?x?xf32, strided<[?, ?]>>
//   =>                                 to memref<2x3xf32>
//
// Modelled accesses take the precise type, and other users get a cast to the
// old one. That keeps what they do if the old type was true of the value.
#include "Buffers/Casts.h"
#include "Buffers/Elements.h"
#include "Dialects/DeclaredOp.h"
#include "Rules/Casts/Reinterpret.h"
#include "Rules/Rule.h"

#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;
using memref::ReinterpretCastOp;

namespace {
/// One number of the result, as the type has it and as the operands give it.
struct Number {
  std::string getName() const {
    return dimension ? llvm::formatv("{0} in dimension {1}", what, *dimension)
                     : what.str();
  }

  StringRef what;
  std::optional<size_t> dimension;
  int64_t written;
  int64_t given;
};
} // namespace

/// The op's type must be strided, and of the rank that the operands give.
static SmallVector<Number> listNumbers(ReinterpretCastOp op) {
  auto [strides, offset] = op.getType().getStridesAndOffset();
  SmallVector<Number> numbers;
  auto add = [&](StringRef what, ArrayRef<int64_t> written,
                 ArrayRef<int64_t> given) {
    for (auto [dim, ours, theirs] : llvm::enumerate(written, given))
      numbers.push_back({what, dim, ours, theirs});
  };
  add("size", op.getType().getShape(), op.getStaticSizes());
  numbers.push_back({"offset", std::nullopt, offset, op.getStaticOffsets()[0]});
  add("stride", strides, op.getStaticStrides());
  return numbers;
}

static bool isCheckable(ReinterpretCastOp op) {
  // MLIR takes long to find that the identity layout is strided.
  return op && hasSoundOperands(op) &&
         (op.getType().getLayout().isIdentity() || op.getType().isStrided());
}

static std::optional<std::string> findContradiction(ReinterpretCastOp op) {
  MemRefType written = op.getType();
  BaseMemRefType source = op.getSource().getType();
  if (written.getElementType() != source.getElementType())
    return "the element type is " + quoteType(source.getElementType()) +
           ", not " + quoteType(written.getElementType());
  if (written.getMemorySpace() != source.getMemorySpace())
    return "the memory space must stay the source's";
  if (written.getShape().size() != op.getStaticSizes().size())
    return llvm::formatv("the rank is {0}, not {1}", op.getStaticSizes().size(),
                         written.getRank());
  for (const Number &n : listNumbers(op))
    if (ShapedType::isStatic(n.written) && n.written != n.given)
      return llvm::formatv(
          "the {0} is {1}, not {2}", n.getName(),
          ShapedType::isStatic(n.given) ? std::to_string(n.given) : "dynamic",
          n.written);
  return std::nullopt;
}

static std::optional<Number> findHiddenNumber(ReinterpretCastOp op) {
  SmallVector<Number> numbers = listNumbers(op);
  // The identity layout spells no strides, so it cannot be blamed for them.
  if (op.getType().getLayout().isIdentity())
    numbers.truncate(op.getType().getRank());
  for (const Number &number : numbers)
    if (number.written != number.given)
      return number;
  return std::nullopt;
}

static std::shared_ptr<Fix> useInferredType(ReinterpretCastOp op,
                                            bool keepsBehavior) {
  int64_t offset = op.getStaticOffsets()[0];
  Type written = op.getType(), inferred = inferResultType(op, offset);
  auto fix = std::make_shared<Fix>(
      Fix{"change the type to " + quoteType(inferred), keepsBehavior});
  if (keepsBehavior && mayContradictItsType(op))
    fix->assume({Assumption::Strides, op});
  SmallVector<OpOperand *> stuck = retype(
      fix->rewrite, op, offset, llvm::to_vector_of<ValueRef>(op.getOffsets()));
  if (stuck.empty())
    return fix;

  if (!memref::CastOp::areCastCompatible(inferred, written)) {
    // No cast leads back, so the users can only take the new type as it is.
    SmallPtrSet<Operation *, 4> reprinted;
    for (OpOperand *use : stuck) {
      Operation *user = use->getOwner();
      if (!user->isRegistered() || isDeclaredOp(user) || user->getNumRegions())
        return nullptr;
      if (reprinted.insert(user).second)
        fix->rewrite.reprint(user);
    }
    return fix;
  }
  ValueRef back = fix->rewrite.insert(
      Place::after(op), {op.getResult()},
      [written](OpBuilder &b, Location loc, ValueRange values) {
        return memref::CastOp::create(b, loc, written, values[0]);
      },
      "cast");
  for (OpOperand *use : stuck)
    fix->rewrite.setOperand(*use, back);
  fix->title += ", with a cast for the users that need the old one";
  return fix;
}

static void check(RuleContext &context) {
  context.walk([&](ReinterpretCastOp op) {
    if (!isCheckable(op))
      return;
    auto report = [&](const Twine &problem, bool keepsBehavior) -> Report & {
      Report &report = context.report(
          kReinterpretCastType, op,
          "the type of " + context.quote(op.getResult()) + " " + problem +
              "; they give " +
              quoteType(inferResultType(op, op.getStaticOffsets()[0])));
      report.fix = useInferredType(op, keepsBehavior);
      return report;
    };
    if (std::optional<std::string> why = findContradiction(op))
      report("contradicts its operands: " + *why, /*keepsBehavior=*/false);
    else if (std::optional<Number> hidden = findHiddenNumber(op))
      report("is vaguer than its operands: the " + hidden->getName() + " is " +
                 Twine(hidden->given),
             /*keepsBehavior=*/true)
          .severity = Severity::Hint;
  });
}

static bool explains(Operation *op) {
  auto cast = dyn_cast<ReinterpretCastOp>(op);
  return isCheckable(cast) && findContradiction(cast);
}

const Rule bufferlens::kReinterpretCastType = {
    .name = "reinterpret-cast-type",
    .category = Category::Cast,
    .severity = Severity::Error,
    .summary = "The result type of a `memref.reinterpret_cast` contradicts its "
               "operands, or hides what they fix.",
    .explanation = R"(
The offset, sizes and strides of a `memref.reinterpret_cast`, with the element
type and memory space of its source, decide its result type. The rule works
that type out and shows it.

A type that contradicts the operands is an error, reported in place of the
verifier's. Its fix writes the inferred type. That is unsafe, because the
operands may be the mistake.

A type that has `?` where an operand is a literal number is a hint: later
passes must compute what they could have known. With its fix, loads, stores
and copies take the precise type, and other users get a `memref.cast` to the
old one.
)",
    .example = R"(
func.func @row(%all: memref<?xf32>, %start: index, %i: index) -> f32 {
  %row = memref.reinterpret_cast %all to offset: [%start], sizes: [4], strides: [1]
      : memref<?xf32> to memref<4xf32>
  %x = memref.load %row[%i] : memref<4xf32>
  return %x : f32
}
)",
    .check = check,
    .explains = explains,
};
