#include "Buffers/Observation.h"

#include "Buffers/Accesses.h"
#include "Buffers/Indexing.h"
#include "Buffers/Iteration.h"
#include "Buffers/Order.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace bufferlens;

/// A value that goes through more uses than this is not followed further.
static constexpr unsigned kMaxUses = 128;

/// What the body of a structured op calls an element of the operand, or null.
static Value getElementInBody(linalg::LinalgOp op, OpOperand &operand) {
  Block *body = op.getBlock();
  return operand.getOperandNumber() < body->getNumArguments()
             ? body->getArgument(operand.getOperandNumber())
             : Value();
}

bool bufferlens::computesWithContents(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    Value element = getElementInBody(structured, operand);
    return !isa<linalg::CopyOp>(op) && element && !element.use_empty() &&
           !llvm::is_contained(structured.getShape(&operand), 0);
  }
  if (auto atomic = dyn_cast<memref::AtomicRMWOp>(op))
    return !llvm::is_contained({arith::AtomicRMWKind::assign,
                                arith::AtomicRMWKind::andi,
                                arith::AtomicRMWKind::ori},
                               atomic.getKind());
  if (isa<memref::LoadOp, affine::AffineLoadOp, affine::AffineVectorLoadOp,
          vector::LoadOp, vector::TransferReadOp, tensor::ExtractOp>(op)) {
    std::optional<Indexing> indexing = Indexing::of(op);
    return indexing && !indexing->isMasked && indexing->base == operand.get();
  }
  return op->hasTrait<OpTrait::Elementwise>() && !isa<arith::SelectOp>(op);
}

namespace {
class Observer {
public:
  Observer(const Trace &trace, bool isPartial)
      : trace(trace), isPartial(isPartial) {}

  bool run(OpOperand &read);

private:
  bool mayDrop(OpOperand &use) const;
  void followUses(Value value);
  void followOutputs(Operation *op);
  void followOutput(linalg::LinalgOp op, unsigned index);
  void followBuffer(const Event &write);
  void followOperand(OpOperand &use);

  const Trace &trace;
  bool isPartial;
  bool isSeen = false;
  SmallVector<OpOperand *> pending;
  SmallPtrSet<const void *, 16> visited;
  DenseSet<EventId> visitedWrites;
};
} // namespace

bool Observer::mayDrop(OpOperand &use) const {
  Operation *user = use.getOwner();
  Value value = use.get();
  if (isa<tensor::DimOp, tensor::RankOp, arith::AndIOp, vector::ShuffleOp>(
          user))
    return true;
  if (isa<arith::SelectOp, vector::InsertOp, vector::InsertStridedSliceOp>(
          user))
    return use.getOperandNumber() != 0;
  if (isa<arith::MulIOp, arith::MulFOp>(user) &&
      llvm::any_of(user->getOperands(), [](Value factor) {
        return matchPattern(factor, m_Zero()) ||
               matchPattern(factor, m_AnyZeroFloat());
      }))
    return true;
  for (Operation *op = user; op && !isa<TensorType>(value.getType()) &&
                             op->getParentRegion() != value.getParentRegion();
       op = op->getParentOp())
    if (isa_and_present<scf::IfOp, affine::AffineIfOp, scf::IndexSwitchOp>(
            op->getParentOp()))
      return true;
  // Of the ops that take a whole tensor or vector, few are known to keep it so.
  return isPartial && isa<ShapedType>(value.getType()) &&
         cast<ShapedType>(value.getType()).hasRank() &&
         cast<ShapedType>(value.getType()).getRank() != 0 &&
         !isa<linalg::LinalgOp, tensor::CastOp, tensor::ExpandShapeOp,
              tensor::CollapseShapeOp>(user) &&
         !user->hasTrait<OpTrait::Elementwise>() &&
         !user->hasTrait<OpTrait::IsTerminator>();
}

void Observer::followUses(Value value) {
  if (!visited.insert(value.getAsOpaquePointer()).second)
    return;
  for (OpOperand &use : value.getUses())
    if (pending.size() <= kMaxUses && !mayDrop(use))
      pending.push_back(&use);
}

void Observer::followBuffer(const Event &write) {
  const Buffer &buffer = trace.buffers[write.buffer];
  isSeen |= !buffer.isLocal() || !buffer.returned.isNever() ||
            (buffer.isShared() && !isPartial);
  for (EventId id : OrderSearch(trace)
                        .since(buffer.timeline.reads,
                               getStartOfRepetition(trace, write, buffer.birth))
                        .take_front(kMaxUses)) {
    const Event &read = trace.events[id];
    Elements seen =
        isa<CallOpInterface>(read.op) ? *read.shown : getAccess(read).elements;
    if (isSeen || (isPartial && seen.extent != Extent::Whole &&
                   !seen.contains(getAccess(write).elements)))
      continue;
    for (OpOperand &operand : read.op->getOpOperands())
      if (operand.get() == read.value && pending.size() <= kMaxUses)
        pending.push_back(&operand);
  }
}

void Observer::followOutputs(Operation *op) {
  if (!visited.insert(op).second)
    return;
  bool hasOutputs = op->getNumResults() != 0;
  for (EventId id : trace.getEvents(op)) {
    const Event &event = trace.events[id];
    if (event.buffer == Trace::kElsewhere ||
        (event.action != Action::Write && event.action != Action::Allocate))
      continue;
    hasOutputs = true;
    // A function without a body may just as well print it.
    isSeen |= !event.isDefinite;
    followBuffer(event);
  }
  isSeen |= !hasOutputs || !op->isRegistered();
  for (Value result : op->getResults())
    if (!isa<BaseMemRefType>(result.getType()))
      followUses(result);
}

void Observer::followOutput(linalg::LinalgOp op, unsigned index) {
  if (index < op->getNumResults())
    return followUses(op->getResult(index));
  for (EventId id : trace.getEvents(op))
    if (const Event &write = trace.events[id];
        write.action == Action::Write &&
        write.value == op.getDpsInits()[index] &&
        visitedWrites.insert(id).second)
      followBuffer(write);
}

void Observer::followOperand(OpOperand &use) {
  Operation *user = use.getOwner();
  Operation *parent = user->getParentOp();
  if (auto structured = dyn_cast<linalg::LinalgOp>(user)) {
    if (Value element = getElementInBody(structured, use))
      followUses(element);
  } else if (auto loop = dyn_cast<scf::ForOp>(user);
             loop && loop.getTiedLoopRegionIterArg(&use)) {
    followUses(loop.getTiedLoopRegionIterArg(&use));
  } else if (isa<tensor::ParallelInsertSliceOp>(user)) {
    followOutputs(parent->getParentOp());
  } else if (user->getNumSuccessors() != 0) {
    isSeen |= !isPartial;
  } else if (isa<scf::IfOp, scf::ConditionOp>(user) &&
             use.getOperandNumber() == 0) {
    isSeen = true;
  } else if (!user->hasTrait<OpTrait::IsTerminator>()) {
    followOutputs(user);
  } else if (user->getParentRegion() == trace.body) {
    isSeen = true;
  } else if (auto holder = dyn_cast<linalg::LinalgOp>(parent);
             !holder || use.getOperandNumber() >= holder.getNumDpsInits() ||
             use.get() !=
                 getElementInBody(holder, *holder.getDpsInitOperand(
                                              use.getOperandNumber()))) {
    if (holder && use.getOperandNumber() < holder.getNumDpsInits())
      followOutput(holder, use.getOperandNumber());
    else
      followOutputs(parent);
  }
}

bool Observer::run(OpOperand &read) {
  pending.push_back(&read);
  for (size_t next = 0; next < pending.size() && !isSeen; ++next) {
    if (next == kMaxUses)
      return !isPartial;
    followOperand(*pending[next]);
  }
  return isSeen;
}

/// A prefix that grows with a loop, such as `%m[0] [%i]`, holds only what the
/// iterations before have written.
static bool growsWithLoop(OpOperand &read) {
  auto type = dyn_cast<ShapedType>(read.get().getType());
  if (!type || !type.hasRank() || type.hasStaticShape())
    return false;
  LoopNest nest(read.getOwner());
  Iteration first(nest, 0);
  return llvm::any_of(llvm::seq(type.getRank()), [&](int64_t dimension) {
    return first.getSize(read.get(), dimension).is(0);
  });
}

bool bufferlens::isObserved(const Trace &trace, OpOperand &read,
                            bool isPartial) {
  return !growsWithLoop(read) && Observer(trace, isPartial).run(read);
}
