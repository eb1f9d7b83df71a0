#include "Preview/Ownership.h"

#include "Buffers/BufferModel.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace bufferlens;

/// An op in `scope` whose buffer `memref.dealloc` is not made to free.
static Operation *findOtherAllocator(Operation *scope) {
  Operation *found = nullptr;
  scope->walk([&](MemoryEffectOpInterface op) {
    if (isa<memref::AllocOp, memref::AllocaOp, memref::ReallocOp,
            bufferization::CloneOp>(*op))
      return;
    for (Value result : op->getResults())
      if (isa<BaseMemRefType>(result.getType()) &&
          op.getEffectOnValue<MemoryEffects::Allocate>(result))
        found = op;
  });
  return found;
}

static std::optional<OwnershipDoubt> findDoubt(ModuleOp module,
                                               const FunctionModel &function) {
  Operation *owner = function.trace.body->getParentOp();
  if (!function.trace.isComplete())
    return OwnershipDoubt{owner, "this function is too complex to tell which "
                                 "buffers are its own"};

  DenseSet<Value> owned;
  for (const Buffer &buffer : function.trace.buffers) {
    if (buffer.storage != Storage::Heap)
      continue;
    owned.insert(buffer.origin);
    if (buffer.isOpaque || buffer.isPinned || !buffer.escaped.isNever())
      return OwnershipDoubt{
          buffer.origin.getDefiningOp(),
          "this buffer may still be in use after the function: it is stored, "
          "its address is taken, or an op or a callee may keep it"};
  }

  // The module holds only what the function refers to.
  bool ownsCallResult = llvm::any_of(owned, [](Value origin) {
    return origin.getDefiningOp<CallOpInterface>() != nullptr;
  });
  if (Operation *op = findOtherAllocator(ownsCallResult ? module : owner))
    return OwnershipDoubt{op, ("'memref.dealloc' cannot free the buffer of '" +
                               op->getName().getStringRef() + "'")
                                  .str()};

  std::optional<OwnershipDoubt> doubt;
  owner->walk([&](CallOpInterface call) {
    for (Value result : call->getResults())
      if (!doubt && isa<BaseMemRefType>(result.getType()) &&
          !owned.contains(result))
        doubt = {call, "this call may return a buffer that is not the "
                       "function's to free, such as a global or an argument"};
  });
  return doubt;
}

std::optional<OwnershipDoubt>
bufferlens::findOwnershipDoubt(ModuleOp module,
                               ArrayRef<Operation *> functions) {
  Subject subject;
  subject.root = module;
  subject.ops.assign(functions);
  BufferModel model(subject);
  for (const FunctionModel *function : model.getFunctions())
    if (std::optional<OwnershipDoubt> doubt = findDoubt(module, *function))
      return doubt;
  return std::nullopt;
}
