// A cast whose result can be had from an earlier value:
//
//   %loose = memref.cast %row : memref<4xf32> to memref<?xf32>
//   %tight = memref.cast %loose : memref<?xf32> to memref<4xf32>   =>  %row
//
// Shape casts and bit casts change the type and nothing else, so the users get
// the very same value, and it does not matter what is known of them. Only the
// round trips between tensors and buffers depend on memory: see there.
#include "Buffers/Casts.h"
#include "Rules/Bufferization/TensorFixes.h"
#include "Rules/Casts/RedundantViews.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace bufferlens;
using bufferization::ToBufferOp;
using bufferization::ToTensorOp;

/// Bounds on the search from one cast, which keep the rule linear.
static constexpr unsigned kMaxFruitlessSteps = 8;
static constexpr unsigned kMaxOpsInspected = 256;
static constexpr unsigned kMaxUsersInspected = 16;

namespace {
/// A way to get a cast's result from an earlier value.
struct Shortcut {
  Value source;
  /// The ops between the source and the cast, the nearest to the cast first.
  SmallVector<Operation *> skipped;
  Assumption assumption;
};
} // namespace

/// Changes only how the same bits are typed.
static bool isBitCast(Operation *op) {
  return isa<arith::BitcastOp, tensor::BitcastOp, vector::BitCastOp,
             vector::ShapeCastOp>(op);
}

static bool isNoOp(Operation *op) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1 ||
      op->getOperand(0).getType() != op->getResult(0).getType() ||
      op->getOperand(0) == op->getResult(0))
    return false;
  return isShapeCast(op) || isBitCast(op) ||
         isa<memref::MemorySpaceCastOp, UnrealizedConversionCastOp>(op);
}

/// An encoding or a layout that `ShapeFacts` cannot express.
static bool saysMoreThanShape(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return tensor.getEncoding() != nullptr;
  auto memref = dyn_cast<MemRefType>(type);
  return memref && !memref.isStrided();
}

static bool canCastDirectly(Operation *cast, Type from) {
  auto checked = dyn_cast<CastOpInterface>(cast);
  if (checked)
    return checked.areCastCompatible(from, cast->getResultTypes());
  return isa<vector::ShapeCastOp>(cast);
}

/// The earliest value that one cast like `last`, or none, turns into its
/// result, without dropping anything that the casts in between assert.
static std::optional<Shortcut> shortenChain(Operation *last) {
  Type target = last->getResult(0).getType();
  SmallVector<Operation *> chain;
  size_t bestLength = 0;
  ShapeFacts asserted;
  bool allPrivate = true;
  Operation *link = last->getOperand(0).getDefiningOp();
  while (link && link != last && link->getName() == last->getName() &&
         !isTagged(link) && !isNoOp(link) &&
         chain.size() < bestLength + kMaxFruitlessSteps) {
    Type between = link->getResult(0).getType();
    Type from = link->getOperand(0).getType();
    chain.push_back(link);
    allPrivate &= link->hasOneUse();

    bool keepsAssertions = true;
    if (isShapeCast(last)) {
      if (saysMoreThanShape(between) ||
          asserted.findConflict(ShapeFacts(between)))
        break;
      asserted.add(ShapeFacts(between));
      ShapeFacts ends(from);
      if (ends.findConflict(ShapeFacts(target)))
        break;
      ends.add(ShapeFacts(target));
      keepsAssertions = ends.implies(asserted);
    }
    // Fusing saves nothing while the casts in between have other users.
    if (keepsAssertions &&
        (from == target || (allPrivate && canCastDirectly(last, from)))) {
      bestLength = chain.size();
      if (!allPrivate)
        break;
    }
    link = link->getOperand(0).getDefiningOp();
  }
  if (!bestLength)
    return std::nullopt;
  chain.truncate(bestLength);
  return Shortcut{chain.back()->getOperand(0), chain};
}

static std::optional<Shortcut> undoExtension(arith::TruncIOp truncation) {
  Operation *extension = truncation.getIn().getDefiningOp();
  if (!isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(extension) ||
      extension->getOperand(0).getType() != truncation.getType())
    return std::nullopt;
  return Shortcut{extension->getOperand(0), {extension}};
}

/// Apart from what the ops in its regions do.
static bool mayChangeMemory(Operation *op) {
  // Once bufferized, a write to a tensor may be in place.
  if (!isModelled(op) || llvm::any_of(op->getOpOperands(), mayLeadToWrite))
    return true;
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op))
    return effects.hasEffect<MemoryEffects::Write>() ||
           effects.hasEffect<MemoryEffects::Free>();
  return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

static bool mayChangeMemoryBetween(Operation *first, Operation *last) {
  Operation *end = first->getBlock()->findAncestorOpInBlock(*last);
  if (!end || !first->isBeforeInBlock(end))
    return true;
  unsigned inspected = 0;
  auto inspect = [&](Operation *op) {
    return ++inspected > kMaxOpsInspected || mayChangeMemory(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return llvm::any_of(
      llvm::make_range(first->getIterator(), std::next(end->getIterator())),
      [&](Operation &op) { return op.walk(inspect).wasInterrupted(); });
}

/// Whether each user reads the buffer there and then, and does no more.
static bool isOnlyLoaded(Value buffer) {
  return !buffer.hasNUsesOrMore(kMaxUsersInspected) &&
         llvm::all_of(buffer.getUsers(), [&](Operation *user) {
           auto effects = dyn_cast<MemoryEffectOpInterface>(user);
           return effects && isModelled(user) && !isa<ToTensorOp>(user) &&
                  effects.getEffectOnValue<MemoryEffects::Read>(buffer) &&
                  !mayChangeMemory(user);
         });
}

/// `to_buffer(to_tensor(%m))` is `%m` itself if bufferization can keep it in
/// place. Otherwise it is a copy of `%m`, which `%m` can stand in for only
/// while neither changes.
static std::optional<Shortcut> undoToTensor(ToBufferOp toBuffer) {
  auto toTensor = toBuffer.getTensor().getDefiningOp<ToTensorOp>();
  if (!toTensor || toTensor.getBuffer().getType() != toBuffer.getType() ||
      (toTensor.getWritable() && !toTensor->hasOneUse()) ||
      mayChangeMemoryBetween(toTensor, toBuffer))
    return std::nullopt;
  bool isInPlace =
      toBuffer.getReadOnly() ||
      (toTensor.getWritable() && toTensor->getBlock() == toBuffer->getBlock());
  if (!isInPlace && (!isOnlyLoaded(toBuffer) ||
                     llvm::any_of(toBuffer->getUsers(), [&](Operation *user) {
                       return mayChangeMemoryBetween(toTensor, user);
                     })))
    return std::nullopt;
  return Shortcut{toTensor.getBuffer(), {toTensor}};
}

/// Whether no other op uses the tensor, or one that may share its memory. A
/// constant is shared with every other run of the function.
static bool isUsedOnlyOnce(Value tensor, Block *block, unsigned depth = 0) {
  Operation *producer = tensor.getDefiningOp();
  if (!tensor.hasOneUse() || tensor.getParentBlock() != block ||
      depth > kMaxFruitlessSteps)
    return false;
  if (!producer)
    return isa<FunctionOpInterface>(block->getParentOp()) &&
           block->isEntryBlock();
  auto destinationStyle = dyn_cast<DestinationStyleOpInterface>(producer);
  if (destinationStyle)
    return isUsedOnlyOnce(
        destinationStyle.getTiedOpOperand(cast<OpResult>(tensor))->get(), block,
        depth + 1);
  return isModelled(producer) &&
         !isa<arith::ConstantOp, ToTensorOp, CallOpInterface>(producer) &&
         producer->getNumRegions() == 0 && producer->getNumResults() == 1 &&
         llvm::all_of(producer->getOperands(), [&](Value operand) {
           return !isa<ShapedType>(operand.getType()) ||
                  isUsedOnlyOnce(operand, block, depth + 1);
         });
}

/// `to_tensor(to_buffer(%t))` is `%t`. But it hides from bufferization that the
/// two share memory, so any other use of either may see a write in place.
static std::optional<Shortcut> undoToBuffer(ToTensorOp toTensor) {
  auto toBuffer = toTensor.getBuffer().getDefiningOp<ToBufferOp>();
  if (!toBuffer || toBuffer.getTensor().getType() != toTensor.getType() ||
      !(toBuffer.getReadOnly() || toBuffer->hasOneUse()))
    return std::nullopt;
  Shortcut shortcut{toBuffer.getTensor(), {toBuffer}};
  // It may also be all that keeps a write from going in place.
  bool protects = !toTensor.getWritable() &&
                  llvm::any_of(toTensor->getUses(), mayLeadToWrite);
  if (protects || !toBuffer->hasOneUse() ||
      !isUsedOnlyOnce(toBuffer.getTensor(), toTensor->getBlock()))
    shortcut.assumption = {Assumption::SharedWithTensor, toBuffer};
  return shortcut;
}

static std::optional<Shortcut> findShortcut(Operation *op) {
  if (isNoOp(op))
    return Shortcut{op->getOperand(0)};
  if (isShapeCast(op) || isBitCast(op))
    return shortenChain(op);
  if (auto truncation = dyn_cast<arith::TruncIOp>(op))
    return undoExtension(truncation);
  if (auto toBuffer = dyn_cast<ToBufferOp>(op))
    return undoToTensor(toBuffer);
  if (auto toTensor = dyn_cast<ToTensorOp>(op))
    return undoToBuffer(toTensor);
  return std::nullopt;
}

/// Adds the cast, and the ops that go away with it, to `removed`.
static void report(RuleContext &context, Operation *cast,
                   const Shortcut &shortcut, DenseSet<Operation *> &removed) {
  Value result = cast->getResult(0);
  std::string name = context.quote(result);
  std::string source = context.quote(shortcut.source);
  bool isRoundTrip = shortcut.source.getType() == result.getType();

  Fix fix{isRoundTrip ? "use " + source + " and remove the cast"
                      : "cast " + source + " directly",
          /*keepsBehavior=*/true};
  fix.assume(shortcut.assumption);
  removed.insert(cast);
  if (isRoundTrip) {
    fix.rewrite.replaceUses(result, shortcut.source);
    fix.rewrite.erase(cast);
  } else {
    fix.rewrite.replace(cast, {shortcut.source},
                        [kind = cast->getName(), type = result.getType()](
                            OpBuilder &b, Location loc, ValueRange operands) {
                          return b.create(loc, kind.getIdentifier(), operands,
                                          type);
                        });
  }
  for (Operation *link : shortcut.skipped) {
    if (!link->hasOneUse() || isTagged(link))
      break;
    fix.rewrite.erase(link);
    removed.insert(link);
  }

  std::string message;
  if (shortcut.skipped.empty())
    message = "cast of " + source + " to its own type does nothing";
  else if (isRoundTrip)
    message = name + " is " + source + " again, after a round trip";
  else
    message = "the casts from " + source + " to " + name + " can be one cast";
  Report &report = context.report(kRedundantCast, cast, message);
  if (!shortcut.skipped.empty()) {
    Operation *first = shortcut.skipped.back();
    report.note(first, source + " is cast to " +
                           quoteType(first->getResult(0).getType()) + " here");
  }
  if (!isa<BaseMemRefType, TensorType>(result.getType()))
    report.severity = Severity::Hint;
  report.unnecessary = isRoundTrip;
  report.fix = std::make_shared<Fix>(std::move(fix));
}

static void check(RuleContext &context) {
  SmallVector<Operation *> unary;
  context.walk([&](Operation *op) {
    if (op->getNumOperands() == 1 && op->getNumResults() == 1)
      unary.push_back(op);
  });
  // Backwards, so that a chain is reported once, at its end.
  DenseSet<Operation *> removed;
  for (Operation *op : llvm::reverse(unary)) {
    if (removed.contains(op))
      continue;
    std::optional<Shortcut> shortcut = findShortcut(op);
    if (shortcut && shortcut->source != op->getResult(0) && !isTagged(op))
      report(context, op, *shortcut, removed);
  }
  checkRedundantViews(context, removed);
  checkAbsorbedCasts(context, removed);
}

const Rule bufferlens::kRedundantCast = {
    .name = "redundant-cast",
    .category = Category::Cast,
    .summary = "A cast does nothing, undoes another, or ends a chain that can "
               "be one cast.",
    .explanation = R"(
Casts pile up where passes meet, and each one hides static sizes and strides
from the ops after it.

The rule follows `memref.cast`, `tensor.cast`, bit casts, and an integer
extension that is truncated again. It also finds round trips through
`bufferization.to_tensor` and `to_buffer`, if no write could tell the two
values apart. It is a warning for buffers and tensors, and a hint for other
types.

These are hints too: a `memref.cast` that only forgets sizes or strides, if all
its users are accesses, copies or views that can do without it; a subview,
`reinterpret_cast`, reshape or transpose that changes nothing; and two such
views that can be one.

It is silent when a cast in the middle asserts a size, stride or offset that
the ends do not; when the round trip can lose something, as through a narrower type,
a float, another memory space or an unrealized cast; and on a cast that carries
an attribute.

The fix uses the original value or casts it once, and removes the
casts that nothing else uses.
)",
    .example = R"(
func.func @there_and_back(%row: memref<4xf32>, %i: index) -> f32 {
  %loose = memref.cast %row : memref<4xf32> to memref<?xf32>
  %tight = memref.cast %loose : memref<?xf32> to memref<4xf32>
  %x = memref.load %tight[%i] : memref<4xf32>
  return %x : f32
}
)",
    .check = check,
};
