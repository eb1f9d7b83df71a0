#include "Rules/Safety/Allocas.h"

#include "Rules/BufferEdits.h"
#include "Support/Bytes.h"

using namespace bufferlens;

void bufferlens::forEachAlloca(
    Trace &trace, function_ref<void(memref::AllocaOp, const Event &)> visit) {
  for (auto [id, event] : llvm::enumerate(trace.events)) {
    auto alloca = event.action == Action::Allocate
                      ? dyn_cast<memref::AllocaOp>(event.op)
                      : nullptr;
    if (alloca && trace.getEvents(alloca).front() == id)
      visit(alloca, event);
  }
}

std::optional<uint64_t> bufferlens::getAllocaBytes(memref::AllocaOp alloca) {
  LoopNest nest(alloca);
  Iteration any(nest, Iteration::kAny);
  SmallVector<int64_t> shape;
  for (unsigned dimension = 0; dimension < alloca.getType().getRank();
       ++dimension)
    shape.push_back(any.getSize(alloca, dimension).getConstant().value_or(-1));
  if (llvm::any_of(shape, [](int64_t size) { return size < 0; }))
    return std::nullopt;
  return getStaticBytes(
      MemRefType::get(shape, alloca.getType().getElementType()));
}

bool bufferlens::staysInItsBlock(const Buffer &buffer) {
  Block *block = buffer.origin.getDefiningOp()->getBlock();
  auto stays = [&](Value value) {
    return llvm::all_of(value.getUsers(), [&](Operation *user) {
      Operation *holder = block->findAncestorOpInBlock(*user);
      return holder && holder != &block->back();
    });
  };
  return buffer.isFixable() && !buffer.isCarried && stays(buffer.origin) &&
         llvm::all_of(buffer.aliases, stays);
}

void bufferlens::offerHeap(RuleContext &context, Report &report,
                           const Buffer &buffer) {
  auto alloca = buffer.origin.getDefiningOp<memref::AllocaOp>();
  if (!staysInItsBlock(buffer) || alloca.getType().getMemorySpace())
    return;
  for (Operation *op = alloca; op; op = op->getParentOp())
    if (op->getName().getDialectNamespace() == "gpu")
      return;
  Rewrite &rewrite = addUnsafeFix(
      report, "move " + context.quote(alloca) + " to the heap", alloca);
  rewrite.replace(
      alloca, llvm::to_vector_of<ValueRef>(alloca->getOperands()),
      [type = alloca.getType(), alignment = alloca.getAlignmentAttr()](
          OpBuilder &builder, Location loc, ValueRange operands) {
        size_t sizes = type.getNumDynamicDims();
        return memref::AllocOp::create(builder, loc, type,
                                       operands.take_front(sizes),
                                       operands.drop_front(sizes), alignment);
      });
  insertDealloc(rewrite, Place::before(&alloca->getBlock()->back()),
                buffer.origin);
}
