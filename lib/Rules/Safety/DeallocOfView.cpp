#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Rules/FaultReports.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace bufferlens;

static void check(RuleContext &context) {
  forEachFault(
      context, MemoryFault::FreeOfPart,
      [&](const Trace &trace, const MemoryFault &fault) {
        const Event &free = trace.events[fault.event];
        Value origin = trace.buffers[free.buffer].origin;
        Report &report = reportFault(context, kDeallocOfView, trace, fault,
                                     context.quote(free.value) +
                                         " is freed, but is only a part of " +
                                         context.quote(origin));
        Value base = stripViews(free.value);
        if (isa<memref::DeallocOp>(free.op) && base != free.value)
          redirectDealloc(
              addUnsafeFix(report, "free " + context.quote(base) + " instead",
                           origin),
              free.op, base);
      });
}

const Rule bufferlens::kDeallocOfView = {
    .name = "dealloc-of-view",
    .category = Category::Fault,
    .summary = "A part of a buffer is freed, instead of the buffer.",
    .explanation = R"(
`memref.dealloc` is defined only for what an allocation returned. The LLVM
lowering happens to free the whole buffer, so this is not also a leak, but a
lowering to bare pointers frees an address in the middle of it.

The rule reports a view that is known to be smaller than its buffer or to start
at an offset. Casts, reshapes and the base from `extract_strided_metadata` are
not reported.

The fix is unsafe. It frees the buffer that the view was taken from.
)",
    .example = R"(
func.func @tail(%all: memref<8xf32>) {
  %tail = memref.subview %all[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %tail : memref<4xf32, strided<[1], offset: 4>>
  return
}
)",
    .check = check,
};
