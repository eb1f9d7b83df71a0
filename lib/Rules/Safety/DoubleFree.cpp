#include "Rules/BufferEdits.h"
#include "Rules/FaultReports.h"

using namespace bufferlens;

/// Keeps the rule linear in the number of frees.
static constexpr unsigned kMaxFreesTried = 16;

/// Whether another op has freed all that this one frees, whenever it does.
static bool isNeverFirst(const Trace &trace, Operation *op) {
  return llvm::all_of(trace.getEvents(op), [&](EventId id) {
    const Event &free = trace.events[id];
    ArrayRef<EventId> frees = trace.buffers[free.buffer].timeline.frees;
    frees = {frees.begin(), llvm::lower_bound(frees, id)};
    Cond freed;
    for (EventId earlier : llvm::reverse(frees.take_back(kMaxFreesTried))) {
      if (trace.events[earlier].op != op)
        freed |= trace.events[earlier].when;
      if (free.when.implies(freed))
        break;
    }
    return free.when.implies(freed);
  });
}

static void check(RuleContext &context) {
  forEachFault(
      context, MemoryFault::DoubleFree,
      [&](const Trace &trace, const MemoryFault &fault) {
        const Event &free = trace.events[fault.event];
        Value origin = trace.buffers[free.buffer].origin;
        Report &report =
            reportFault(context, kDoubleFree, trace, fault,
                        context.quote(free.value) + " is freed a second time");
        if (!isPlainFree(free.op))
          return;
        if (isNeverFirst(trace, free.op))
          return eraseOps(addUnsafeFix(report, "remove this dealloc", origin),
                          free.op);
        // The earlier one is the odd one out if this one always follows it.
        const Event *first =
            fault.cause ? &trace.events[*fault.cause] : nullptr;
        if (first && first->op != free.op && isPlainFree(first->op) &&
            trace.getEvents(first->op).size() == 1 &&
            first->when.implies(free.when))
          eraseOps(addUnsafeFix(report, "remove the earlier dealloc", origin),
                   first->op);
      });
}

const Rule bufferlens::kDoubleFree = {
    .name = "double-free",
    .category = Category::Fault,
    .severity = Severity::Error,
    .summary = "A buffer is freed twice.",
    .explanation = R"(
A second free corrupts the allocator. It is easy to write when the two go
through different names: a view, the result of a loop that runs zero times, or
a call that returns its argument.

This is an error if it happens whenever the op runs, and a warning if it takes
certain inputs, which the message names. Two frees under opposite tests of one
condition are not reported.

The fix is unsafe. It removes a dealloc that another one always covers.
)",
    .example = R"(
func.func @twice(%m: memref<4xf32>) {
  %loose = memref.cast %m : memref<4xf32> to memref<?xf32>
  memref.dealloc %m : memref<4xf32>
  memref.dealloc %loose : memref<?xf32>
  return
}
)",
    .check = check,
};
