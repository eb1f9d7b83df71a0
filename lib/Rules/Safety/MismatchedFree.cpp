#include "Rules/BufferEdits.h"
#include "Rules/FaultReports.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace bufferlens;

static void addFix(Report &report, const Trace &trace, const Event &free) {
  const Buffer &buffer = trace.buffers[free.buffer];
  if (!isa<memref::DeallocOp>(free.op) || trace.getEvents(free.op).size() != 1)
    return;
  if (llvm::any_of(ArrayRef(buffer.timeline.frees).take_front(4),
                   [&](EventId id) {
                     const Event &other = trace.events[id];
                     return other.op->getName().getDialectNamespace() ==
                                buffer.allocator &&
                            free.when.implies(other.when);
                   }))
    return eraseOps(addUnsafeFix(report, "remove this dealloc", buffer.origin),
                    free.op);
  if (buffer.allocator == "gpu")
    addUnsafeFix(report, "use 'gpu.dealloc'", buffer.origin)
        .replace(free.op, {free.value},
                 [](OpBuilder &builder, Location loc, ValueRange operands) {
                   return builder.create(
                       loc, builder.getStringAttr("gpu.dealloc"), operands);
                 });
}

static void check(RuleContext &context) {
  auto ofCallee = std::bind_front(&BufferModel::getCalleeSummary,
                                  &context.getAnalysis<BufferModel>());
  forEachFault(context, MemoryFault::MismatchedFree,
               [&](const Trace &trace, const MemoryFault &fault) {
                 const Event &free = trace.events[fault.event];
                 Report &report = reportFault(
                     context, kMismatchedFree, trace, fault,
                     context.quote(free.value) + " is allocated by the '" +
                         trace.buffers[free.buffer].allocator.getValue() +
                         "' dialect, but is freed by the '" +
                         getDeallocator(free, ofCallee) + "' dialect");
                 addFix(report, trace, free);
               });
}

const Rule bufferlens::kMismatchedFree = {
    .name = "mismatched-free",
    .category = Category::Fault,
    .summary = "A buffer is freed by another allocator than made it.",
    .explanation = R"(
`memref.dealloc` hands its buffer to `free`, which knows nothing of memory from
`gpu.alloc`, and the other way round. A pass that moves a buffer to a device
often leaves the old dealloc behind.

The buffer is followed through views, branches and calls. The rule compares only
dialects that have both an allocation and a dealloc of their own.

The fix is unsafe. It removes a `memref.dealloc` if the right dealloc is there
too, and else turns it into `gpu.dealloc` for a buffer from `gpu.alloc`.
)",
    .example = R"(
func.func @scratch() {
  %device = gpu.alloc () : memref<4xf32>
  memref.dealloc %device : memref<4xf32>
  return
}
)",
    .check = check,
};
