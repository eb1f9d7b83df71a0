// Tensors are values, so these changes keep every result:
//
//   %new = tensor.insert %v into %t[%i]        %old = tensor.extract %t[%i]
//   %old = tensor.extract %t[%i]          =>   %new = tensor.insert %v into
//   %t[%i]
//
// A pure op gives the same wherever its operands are available. A destination
// that is undefined, or is overwritten whole, may be any tensor of its shape.
// And `materialize_in_destination` gives its source. None of that holds once a
// tensor's memory is also used as a buffer, so there a fix is unsafe.
#include "Rules/Bufferization/TensorFixes.h"

#include "Buffers/Summary.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;

/// Past this, a fix is no longer a change that a user can take in at a glance.
static constexpr unsigned kMaxOpsMoved = 8;

static bool joinsTensorAndBuffer(Operation *op) {
  auto mentions = [&](auto isKind) {
    return llvm::any_of(op->getOperandTypes(), isKind) ||
           llvm::any_of(op->getResultTypes(), isKind);
  };
  return mentions(llvm::IsaPred<TensorType>) &&
         mentions(llvm::IsaPred<BaseMemRefType>);
}

namespace {
/// Tells which ops may touch a buffer, themselves or through their callees. It
/// looks at a callee once, so only its answers up to the first "yes" hold.
class BufferUseFinder {
public:
  bool mayUseBuffer(Operation *op) {
    if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>))
      return true;
    auto call = dyn_cast<CallOpInterface>(op);
    return call ? mayCalleeUseBuffer(call.resolveCallableInTable(&symbols))
                : !op->isRegistered();
  }

private:
  bool mayCalleeUseBuffer(Operation *callee) {
    auto function = dyn_cast_if_present<func::FuncOp>(callee);
    if (!function)
      return true;
    if (auto text = function->getAttrOfType<StringAttr>(kSummaryAttr)) {
      Summary summary = Summary::decode(text);
      return summary.isUnknown || summary.elsewhere != 0;
    }
    auto visit = [&](Operation *op) {
      return mayUseBuffer(op) ? WalkResult::interrupt() : WalkResult::advance();
    };
    return function.isExternal() || (visited.insert(function).second &&
                                     function.walk(visit).wasInterrupted());
  }

  SymbolTableCollection symbols;
  DenseSet<Operation *> visited;
};
} // namespace

Assumption bufferlens::findMemorySharedWithTensors(func::FuncOp function) {
  // A caller may pass a tensor that lives in any buffer that is used here.
  bool takesTensors =
      llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<TensorType>);
  Assumption found;
  BufferUseFinder finder;
  function.walk([&](Operation *op) {
    if (!found &&
        (joinsTensorAndBuffer(op) || (takesTensors && finder.mayUseBuffer(op))))
      found = {Assumption::SharedWithTensor, op};
    // It may return a constant, a global, or one tensor twice.
    if (!found && isa<CallOpInterface>(op) &&
        llvm::any_of(op->getUses(), mayLeadToWrite))
      found = {Assumption::ReturnedTensor, op};
  });
  return found;
}

/// Adds the op, and the ops after `writer` that it depends on, to `moved`.
static LogicalResult gather(Operation *op, Operation *writer,
                            SetVector<Operation *> &moved) {
  if (!moved.insert(op))
    return success();
  if (op == writer || moved.size() > kMaxOpsMoved || !isMemoryEffectFree(op) ||
      op->hasTrait<OpTrait::IsTerminator>() || joinsTensorAndBuffer(op))
    return failure();
  SetVector<Value> inputs(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  for (Value input : inputs) {
    Operation *producer = input.getDefiningOp();
    if (producer && producer->getBlock() == writer->getBlock() &&
        !producer->isBeforeInBlock(writer) &&
        failed(gather(producer, writer, moved)))
      return failure();
  }
  return success();
}

/// Whether the callee's body shows that it only computes tensors.
static bool callsPureFunction(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  auto callee = call ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                           call, call.getCalleeAttr())
                     : nullptr;
  return callee && !callee.isExternal() &&
         llvm::all_of(callee.getOps(), [](Operation &inner) {
           return isMemoryEffectFree(&inner);
         });
}

Assumption bufferlens::findGuard(Operation *first, Operation *last,
                                 bool mayTrap) {
  Assumption found;
  for (Operation &passed :
       llvm::make_range(first->getIterator(), last->getIterator()))
    passed.walk([&](Operation *op) {
      // A callee may also write the buffer that a tensor lives in.
      if (!found && !callsPureFunction(op) &&
          (isa<cf::AssertOp, CallOpInterface>(op) ||
           (!isModelled(op) && (mayTrap || !isMemoryEffectFree(op)))))
        found = {Assumption::Guard, op};
    });
  return found;
}

static void moveAbove(Fix &fix, SmallVector<Operation *> moved,
                      Operation *writer) {
  llvm::sort(moved,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  fix.assume(
      findGuard(writer, moved.back(), !llvm::all_of(moved, isSpeculatable)));
  for (Operation *op : moved)
    fix.rewrite.move(op, Place::before(writer));
}

LogicalResult bufferlens::makeAvailable(Fix &fix, ValueRange values,
                                        Operation *user) {
  SetVector<Operation *> needed;
  for (Value value : values) {
    Operation *producer = value.getDefiningOp();
    if (producer && producer->getBlock() == user->getBlock() &&
        !producer->isBeforeInBlock(user) &&
        failed(gather(producer, user, needed)))
      return failure();
  }
  if (!needed.empty())
    moveAbove(fix, needed.takeVector(), user);
  return success();
}

ValueRef bufferlens::insertScalar(Rewrite &rewrite, Place place,
                                  OpFoldResult scalar) {
  if (auto value = dyn_cast<Value>(scalar))
    return value;
  return rewrite.insert(
      place, {},
      [constant = cast<TypedAttr>(cast<Attribute>(scalar))](
          OpBuilder &b, Location loc, ValueRange) {
        return arith::ConstantOp::create(b, loc, constant);
      },
      "cst");
}

ValueRef bufferlens::insertEmpty(Rewrite &rewrite, Place place,
                                 RankedTensorType type,
                                 ArrayRef<ValueRef> dynamicSizes) {
  return rewrite.insert(place, dynamicSizes,
                        [type](OpBuilder &b, Location loc, ValueRange sizes) {
                          b.getContext()->loadDialect<tensor::TensorDialect>();
                          return tensor::EmptyOp::create(b, loc, type, sizes);
                        });
}

ValueRef bufferlens::insertFill(Rewrite &rewrite, Place place,
                                OpFoldResult element, ValueRef destination) {
  return rewrite.insert(
      place, {insertScalar(rewrite, place, element), destination},
      [](OpBuilder &b, Location loc, ValueRange values) {
        b.getContext()->loadDialect<linalg::LinalgDialect>();
        return linalg::FillOp::create(b, loc, values.take_front(),
                                      values.drop_front());
      },
      "filled");
}

std::optional<Fix>
bufferlens::moveReadsAboveWrite(const Subject &subject,
                                const TensorConflict &conflict) {
  if (conflict.reads.empty() || conflict.readsInNextIteration)
    return std::nullopt;
  // The write may be nested in an op that stands beside the reads.
  Operation *writer = conflict.write->getOwner();
  Operation *firstReader = conflict.reads.front()->getOwner();
  while (!writer->getBlock()->findAncestorOpInBlock(*firstReader))
    writer = writer->getParentOp();
  if (isa<func::FuncOp>(writer))
    return std::nullopt;

  SetVector<Operation *> needed;
  for (OpOperand *read : conflict.reads) {
    Operation *reader =
        writer->getBlock()->findAncestorOpInBlock(*read->getOwner());
    if (!reader || !writer->isBeforeInBlock(reader) ||
        failed(gather(reader, writer, needed)))
      return std::nullopt;
  }

  Fix fix{llvm::formatv("move the {0} of '{1}' above the write",
                        conflict.reads.size() == 1 ? "read" : "reads",
                        subject.getName(conflict.definition)),
          /*keepsBehavior=*/true};
  moveAbove(fix, needed.takeVector(), writer);
  fix.changes.push_back(conflict.definition);
  return fix;
}

static bool isTensorView(Operation *op) {
  return isa<tensor::ExtractSliceOp, tensor::CastOp, tensor::ExpandShapeOp,
             tensor::CollapseShapeOp>(op);
}

bool bufferlens::leadsToWrite(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto destinationStyle = dyn_cast<DestinationStyleOpInterface>(user))
    return destinationStyle.isDpsInit(&use);
  if (isa<LoopLikeOpInterface>(user))
    return true;
  return isTensorView(user) && llvm::any_of(user->getUses(), leadsToWrite);
}

bool bufferlens::mayLeadToWrite(OpOperand &use) {
  Operation *user = use.getOwner();
  if (!isa<TensorType>(use.get().getType()) || isa<func::ReturnOp>(user))
    return false;
  if (isTensorView(user) || isa<tensor::ReshapeOp>(user))
    return llvm::any_of(user->getUses(), mayLeadToWrite);
  if (auto insertion = dyn_cast<tensor::ParallelInsertSliceOp>(user))
    return &use == &insertion.getDestMutable();
  return leadsToWrite(use) || user->mightHaveTrait<OpTrait::IsTerminator>() ||
         isa<CallOpInterface, arith::SelectOp>(user);
}

static Fix describeWriteInto(const Subject &subject, Value carried,
                             Value instead) {
  Fix fix{llvm::formatv("write into '{0}' instead of '{1}'",
                        subject.getName(carried), subject.getName(instead))};
  fix.changes = {Claim(carried), Claim(instead)};
  return fix;
}

std::optional<Fix>
bufferlens::writeCarriedInsteadOfInit(const Subject &subject,
                                      const TensorConflict &conflict) {
  Value init = conflict.definition ? conflict.definition : conflict.readOnly;
  if (!init)
    return std::nullopt;
  for (Operation *op = conflict.write->getOwner(); op; op = op->getParentOp()) {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    // With two such values, nothing says which one was meant.
    if (!loop || llvm::count(loop.getInits(), init) != 1)
      continue;
    for (auto [value, carried] :
         llvm::zip(loop.getInits(), loop.getRegionIterArgs())) {
      if (value != init)
        continue;
      Fix fix = describeWriteInto(subject, carried, init);
      for (OpOperand &use : init.getUses())
        if (carried.getParentRegion()->findAncestorOpInRegion(
                *use.getOwner()) &&
            leadsToWrite(use))
          fix.rewrite.setOperand(use, carried);
      if (!fix.rewrite.getSteps().empty())
        return fix;
    }
  }
  return std::nullopt;
}

/// With dynamic sizes, equal types do not make equal shapes.
static bool hasStaticShape(Value value) {
  return cast<TensorType>(value.getType()).hasStaticShape();
}

std::optional<Fix> bufferlens::startFromCarried(const Subject &subject,
                                                const NewBufferYield &yield) {
  if (!yield.carried || yield.origin == yield.carried ||
      yield.origin.getType() != yield.carried.getType() ||
      !leadsToWrite(*yield.firstUse))
    return std::nullopt;
  Operation *producer = yield.origin.getDefiningOp();
  auto allocation = dyn_cast_if_present<bufferization::AllocTensorOp>(producer);
  bool isUndefined = isa_and_present<tensor::EmptyOp>(producer) ||
                     (allocation && !allocation.getCopy());
  if (!isUndefined && !yield.overwrites)
    return std::nullopt;

  Fix fix = describeWriteInto(subject, yield.carried, yield.origin);
  fix.keepsBehavior = hasStaticShape(yield.carried) &&
                      !(allocation && allocation.getMemorySpace());
  if (Operation *user = yield.firstUse->getOwner(); !isModelled(user))
    fix.assume({Assumption::Op, user});
  fix.rewrite.setOperand(*yield.firstUse, yield.carried);
  if (isUndefined && yield.origin.hasOneUse())
    fix.rewrite.erase(producer);
  return fix;
}

std::optional<Fix>
bufferlens::materializeInCarried(const Subject &subject, OpOperand &yielded,
                                 const NewBufferYield &yield) {
  if (!yield.carried || yield.carried.getType() != yielded.get().getType())
    return std::nullopt;
  Fix fix{llvm::formatv("copy '{0}' into '{1}' with "
                        "'bufferization.materialize_in_destination'",
                        subject.getName(yielded.get()),
                        subject.getName(yield.carried)),
          hasStaticShape(yield.carried)};
  ValueRef placed = fix.rewrite.insert(
      Place::before(yielded.getOwner()), {yielded.get(), yield.carried},
      [](OpBuilder &b, Location loc, ValueRange values) {
        return bufferization::MaterializeInDestinationOp::create(
            b, loc, values[0], values[1]);
      },
      "placed");
  fix.rewrite.setOperand(yielded, placed);
  // Two such copies in one loop could each destroy what the other reads.
  fix.changes = {Claim(yield.carried), Claim(yield.origin)};
  llvm::append_range(fix.reasonsAbout,
                     yield.carried.getOwner()->getArguments());
  return fix;
}
