#include "Rules/BufferEdits.h"
#include "Rules/FaultReports.h"

using namespace bufferlens;

static void check(RuleContext &context) {
  forEachFault(
      context, MemoryFault::InvalidFree,
      [&](const Trace &trace, const MemoryFault &fault) {
        const Event &free = trace.events[fault.event];
        const Buffer &buffer = trace.buffers[free.buffer];
        Report &report = reportFault(
            context, kInvalidFree, trace, fault,
            context.quote(free.value) + " is freed, but is " +
                (buffer.storage == Storage::Stack ? "stack" : "global") +
                " memory");
        if (fault.isCertain && isPlainFree(free.op))
          eraseOps(addUnsafeFix(report, "remove the dealloc", buffer.origin),
                   free.op);
      });
}

const Rule bufferlens::kInvalidFree = {
    .name = "invalid-free",
    .category = Category::Fault,
    .severity = Severity::Error,
    .summary = "Stack or global memory is freed.",
    .explanation = R"(
Only heap memory may be handed to the allocator. A dealloc is often left behind
when a pass turns an allocation into `memref.alloca` or a global.

This is an error if it happens whenever the op runs, and a warning if it takes
certain inputs. A free under a flag that is true only for heap memory is not
reported.

The fix is unsafe. It removes a dealloc that never frees heap memory.
)",
    .example = R"(
func.func @scratch() {
  %stack = memref.alloca() : memref<4xf32>
  memref.dealloc %stack : memref<4xf32>
  return
}
)",
    .check = check,
};
