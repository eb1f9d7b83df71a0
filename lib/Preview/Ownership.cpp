#include "Preview/Ownership.h"

#include "Buffers/BufferModel.h"

using namespace bufferlens;

static std::optional<OwnershipDoubt> findDoubt(const FunctionModel &function) {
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
    if (std::optional<OwnershipDoubt> doubt = findDoubt(*function))
      return doubt;
  return std::nullopt;
}
