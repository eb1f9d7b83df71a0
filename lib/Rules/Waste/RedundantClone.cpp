// Buffers/Merge.h says why the fix is sound.
#include "Buffers/Views.h"
#include "Rules/FaultReports.h"
#include "Rules/Waste/CloneMerges.h"

using namespace bufferlens;

static void report(RuleContext &context, const CloneMerge &found) {
  const auto &[trace, merge, fix] = found;
  for (Operation *clone : merge.copies) {
    Value source = clone->getOperand(0);
    Value base = stripViews(source);
    Report &report =
        context.report(kRedundantClone, clone,
                       "clone of " + context.quote(base) + " is redundant");
    noteAlias(context, report, source, base);
    if (!merge.dropped.empty()) {
      Operation *dealloc = merge.dropped.front();
      BufferId freed = trace->events[trace->getEvents(dealloc).front()].buffer;
      bool isOfCopy = llvm::any_of(
          merge.pairings, [&](const Pairing &p) { return p.copy == freed; });
      report.note(dealloc,
                  isOfCopy
                      ? "the clone is freed here, and " + context.quote(base) +
                            " can serve until then"
                      : context.quote(base) +
                            " is freed here, and can live on as the clone");
    }
    report.unnecessary = true;
    report.fix = fix;
  }
}

static void check(RuleContext &context) {
  for (const CloneMerge &found : context.getAnalysis<CloneMerges>())
    report(context, found);
}

const Rule bufferlens::kRedundantClone = {
    .name = "redundant-clone",
    .category = Category::Waste,
    .summary = "The source of a clone, or a view of it, can serve instead.",
    .explanation = R"(
A clone costs an allocation and a copy. It is not needed when it is only read
while its source lives, or when the source is about to be freed and the clone
only hands the contents on, through a yield, a branch, a loop or a return.

The clone stays if a write to one side could show in the other, arguments
being taken to alias each other; if it packs a strided view; if the caller must
be given a buffer of its own; if the free that would have to go is a callee's,
or also frees other buffers; and if either side is stored, or given to an
unknown or asynchronous op.

The fix uses the source, with a cast only where one cannot fail,
and keeps whichever dealloc comes later. If that is the clone's, it then frees
the source's buffer, not a view of it.
)",
    .example = R"(
func.func @flatten(%v: f32) -> memref<24xf32> {
  %grid = memref.alloc() : memref<4x6xf32>
  linalg.fill ins(%v : f32) outs(%grid : memref<4x6xf32>)
  %flat = memref.collapse_shape %grid [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %kept = bufferization.clone %flat : memref<24xf32> to memref<24xf32>
  memref.dealloc %grid : memref<4x6xf32>
  return %kept : memref<24xf32>
}
)",
    .check = check,
};
