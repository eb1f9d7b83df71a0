// A buffer that nothing reads goes, with its views, writes and deallocs:
//
//   %zeros = memref.alloc()
//   linalg.fill ins(%v) outs(%zeros)    =>  nothing
//   memref.dealloc %zeros
//
// Every use of the buffer is one of these ops, and none of them has a used
// result or changes other memory, so no op that stays can tell.
#include "Buffers/BufferModel.h"
#include "Buffers/FlowGraph.h"
#include "Buffers/LiveRanges.h"
#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Rules/Rule.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace bufferlens;

/// Whether all that `op` does, apart from reading other buffers, is to write or
/// free views of `origin`.
static bool onlyChanges(Operation *op, Value origin) {
  if (isPlainFree(op))
    return true;
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (!interface || op->hasTrait<OpTrait::IsTerminator>() || !op->use_empty())
    return false;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      if (!isMemoryEffectFree(&inner))
        return false;
  SmallVector<MemoryEffects::EffectInstance> effects;
  interface.getEffects(effects);
  return llvm::all_of(effects, [&](MemoryEffects::EffectInstance &effect) {
    Value value = effect.getValue();
    if (!value || isa<MemoryEffects::Allocate>(effect.getEffect()))
      return false;
    return isa<MemoryEffects::Read>(effect.getEffect()) !=
           (stripViews(value) == origin);
  });
}

/// The allocation and all that mentions it, if it can all go.
static std::optional<SetVector<Operation *>> collectOps(Value origin) {
  SetVector<Operation *> ops;
  ops.insert(origin.getDefiningOp());
  SmallVector<Value> views{origin};
  while (!views.empty()) {
    Value view = views.pop_back_val();
    for (Operation *user : view.getUsers()) {
      if (!ops.insert(user))
        continue;
      if (isPureView(user, view))
        views.push_back(user->getResult(0));
      else if (!onlyChanges(user, origin))
        return std::nullopt;
    }
  }
  return ops;
}

static void checkAllocation(RuleContext &context, const Trace &trace,
                            Operation *op) {
  if (op->getNumResults() != 1 || op->getNumRegions() != 0 ||
      !isa<MemoryEffectOpInterface>(op) || hasEffect<MemoryEffects::Free>(op))
    return;
  Value origin = op->getResult(0);
  // A stack buffer costs little, and front ends make one for each variable.
  bool isDeadAlloca = isa<memref::AllocaOp>(op) && op->use_empty();
  Fix fix{.keepsBehavior = true};
  const Event *write = nullptr;
  for (EventId id : trace.getEvents(op)) {
    const Event &event = trace.events[id];
    const Buffer &buffer = trace.buffers[event.buffer];
    if (event.action != Action::Allocate) {
      // A clone of a freed buffer has a fault to show.
      if (buffer.isFaulty)
        return;
      continue;
    }
    if ((buffer.storage != Storage::Heap && !isDeadAlloca) ||
        !buffer.isFixable() || !buffer.timeline.reads.empty())
      return;
    claim(fix, trace, event.buffer, Need::Changes);
    if (!write && !buffer.timeline.writes.empty())
      write = &trace.events[buffer.timeline.writes.front()];
  }
  std::optional<SetVector<Operation *>> ops = collectOps(origin);
  if (!ops)
    return;

  std::string name = context.quote(origin);
  Report &report = context.report(kUnusedAlloc, op, name + " is never read");
  if (isDeadAlloca)
    report.severity = Severity::Hint;
  if (write)
    report.note(write->op, name + " is written here");
  fix.title = "remove " + name + (write ? " and the writes to it" : "") +
              " (saves 1 allocation)";

  eraseOps(fix.rewrite, ops->getArrayRef());
  report.unnecessary = true;
  report.fix = std::make_shared<Fix>(std::move(fix));
}

static void check(RuleContext &context) {
  DenseSet<Operation *> done;
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions())
    for (const Event &event : function->trace.events)
      if (event.action == Action::Allocate && function->trace.isComplete() &&
          done.insert(event.op).second)
        checkAllocation(context, function->trace, event.op);
}

const Rule bufferlens::kUnusedAlloc = {
    .name = "unused-alloc",
    .category = Category::Waste,
    .summary = "A heap buffer is never read.",
    .explanation = R"(
Nothing can observe a buffer that is only written and freed, so the allocation
and the work of filling it are wasted. It may also mean that a later op reads
the wrong buffer. A `memref.alloca` is a hint, and only if it has no use at all.

The rule is silent if the buffer, or a view of it, is returned, yielded, stored,
passed to a call, asked for its size, or written by an op that has any other
effect.

The fix removes the allocation, its views, the writes and the
deallocs.
)",
    .example = R"(
func.func @forgotten(%v: f32) {
  %zeros = memref.alloc() : memref<64xf32>
  linalg.fill ins(%v : f32) outs(%zeros : memref<64xf32>)
  memref.dealloc %zeros : memref<64xf32>
  return
}
)",
    .check = check,
};
