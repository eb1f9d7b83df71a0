#include "Buffers/Merge.h"
#include "Rules/BufferEdits.h"
#include "Rules/FaultReports.h"

using namespace bufferlens;

/// The op in the free's block that holds the buffer's last use, if every use
/// after the free is in that block.
static Operation *findLastUse(const Trace &trace, const Buffer &buffer,
                              const Event &free) {
  Operation *last = free.op;
  for (const auto *uses : {&buffer.timeline.reads, &buffer.timeline.writes})
    for (EventId id : llvm::reverse(*uses)) {
      const Event &use = trace.events[id];
      if (use.time < free.time)
        break;
      Operation *user = free.op->getBlock()->findAncestorOpInBlock(*use.op);
      if (!user || user->isBeforeInBlock(free.op))
        return nullptr;
      if (last->isBeforeInBlock(user))
        last = user;
    }
  return last;
}

static void addFix(RuleContext &context, Report &report, const Trace &trace,
                   const Event &free) {
  const Buffer &buffer = trace.buffers[free.buffer];
  if (!isPlainFree(free.op) ||
      llvm::any_of(buffer.timeline.frees,
                   [&](EventId id) { return trace.events[id].op != free.op; }))
    return;
  if (free.when.implies(buffer.returned))
    return eraseOps(addUnsafeFix(report,
                                 "remove the dealloc, and leave " +
                                     context.quote(buffer.origin) +
                                     " to the caller",
                                 buffer.origin),
                    free.op);
  Operation *last = findLastUse(trace, buffer, free);
  if (last && last != free.op && last->getNextNode())
    addUnsafeFix(report, "move the dealloc past the last use", buffer.origin)
        .move(free.op, Place::after(last));
}

static void check(RuleContext &context) {
  DenseMap<Operation *, std::shared_ptr<Fix>> fixes;
  forEachFault(context, MemoryFault::UseAfterFree,
               [&](const Trace &trace, const MemoryFault &fault) {
                 const Event &use = trace.events[fault.event];
                 StringRef verb =
                     use.action == Action::Return ? "returned"
                     : !use.isDefinite || isa<CallOpInterface>(use.op) ? "used"
                     : use.action == Action::Write ? "written"
                                                   : "read";
                 Report &report =
                     reportFault(context, kUseAfterFree, trace, fault,
                                 context.quote(use.value) + " is " + verb +
                                     " after it was freed");
                 if (!fault.cause)
                   return;
                 const Event &free = trace.events[*fault.cause];
                 auto [fix, isNew] = fixes.try_emplace(free.op);
                 if (isNew) {
                   addFix(context, report, trace, free);
                   fix->second = report.fix;
                 }
                 report.fix = fix->second;
               });
}

const Rule bufferlens::kUseAfterFree = {
    .name = "use-after-free",
    .category = Category::Fault,
    .severity = Severity::Error,
    .summary = "A buffer is read, written or returned after it was freed.",
    .explanation = R"(
The verifier accepts this, and the program then reads or corrupts whatever the
allocator put there.

The buffer is followed through views, selects, branches, loops and calls. It is
freed by a dealloc of any dialect, by `memref.realloc`, or by a callee that
always frees it. This is an error if it happens whenever the op runs, and a
warning if it takes certain inputs, which the message names.

Taking a view or a size of a freed buffer touches no memory, and is not
reported. Nor is giving it to an unknown op, which may do no more than that.

The fix is unsafe. It moves the dealloc past the last use, or removes it if the
buffer is returned.
)",
    .example = R"(
func.func @head(%v: f32, %i: index) -> f32 {
  %all = memref.alloc() : memref<8xf32>
  linalg.fill ins(%v : f32) outs(%all : memref<8xf32>)
  %head = memref.subview %all[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  memref.dealloc %all : memref<8xf32>
  %x = memref.load %head[%i] : memref<4xf32, strided<[1]>>
  return %x : f32
}
)",
    .check = check,
};
