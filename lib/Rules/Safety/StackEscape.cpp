#include "Parse/OpaqueForm.h"
#include "Rules/FaultReports.h"

using namespace bufferlens;

static void check(RuleContext &context) {
  forEachFault(
      context, MemoryFault::StackEscape,
      [&](const Trace &trace, const MemoryFault &fault) {
        const Event &event = trace.events[fault.event];
        std::string name = context.quote(event.value);
        if (event.action == Action::Return) {
          reportFault(context, kStackEscape, trace, fault,
                      name +
                          " is returned, but is stack memory of this function");
          return;
        }
        reportFault(context, kStackEscape, trace, fault,
                    name + " is yielded, but is stack memory of this '" +
                        getWrittenName(event.op->getParentOp()) + "'");
      });
}

const Rule bufferlens::kStackEscape = {
    .name = "stack-escape",
    .category = Category::Fault,
    .severity = Severity::Error,
    .summary = "Stack memory outlives its scope.",
    .explanation = R"(
The memory of a `memref.alloca` ends with the nearest allocation scope around
it: a function, a `memref.alloca_scope`, or one iteration of a loop. Whoever
receives it from there gets memory that the next call overwrites.

This is an error if it happens whenever the op runs, and a warning if it takes
certain inputs. A yield from an `scf.if`, which is no scope, is not reported.

There is no fix. Allocate the buffer on the heap, or outside the scope.
)",
    .example = R"(
func.func @row() -> memref<4xf32> {
  %stack = memref.alloca() : memref<4xf32>
  return %stack : memref<4xf32>
}
)",
    .check = check,
};
