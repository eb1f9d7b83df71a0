#include "Rules/FaultReports.h"

using namespace bufferlens;

static void check(RuleContext &context) {
  forEachFault(
      context, MemoryFault::WriteToReadOnly,
      [&](const Trace &trace, const MemoryFault &fault) {
        const Event &write = trace.events[fault.event];
        reportFault(
            context, kWriteToReadOnly, trace, fault,
            context.quote(write.value) + " is written" +
                (isa<CallOpInterface>(write.op) ? " by the callee" : "") +
                ", but is " +
                (trace.buffers[write.buffer].storage == Storage::Global
                     ? "a constant global"
                     : "the 'read_only' buffer of a tensor"));
      });
}

const Rule bufferlens::kWriteToReadOnly = {
    .name = "write-to-read-only",
    .category = Category::Fault,
    .severity = Severity::Error,
    .summary = "A constant global, or a `read_only` buffer, is written.",
    .explanation = R"(
A constant global lies in memory that cannot be written, so the program crashes
or the write is folded away. `bufferization.to_buffer read_only` promises that
no copy is needed, so a write changes the tensor for all of its other users.

The buffer is followed through views, branches and calls. This is an error if it
happens whenever the op runs, and a warning if it takes certain inputs. A call
of a function without a body is not reported.
)",
    .example = R"(
memref.global "private" constant @table : memref<4xf32> = dense<1.0>
func.func @patch(%v: f32, %i: index) {
  %table = memref.get_global @table : memref<4xf32>
  memref.store %v, %table[%i] : memref<4xf32>
  return
}
)",
    .check = check,
};
