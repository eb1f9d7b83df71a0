#include "Buffers/Views.h"
#include "Rules/BufferEdits.h"
#include "Rules/FaultReports.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace bufferlens;
using bufferization::CloneOp;

static std::string getTitle(RuleContext &context, const Merge &merge) {
  if (merge.copies.size() > 1) {
    std::string count = std::to_string(merge.copies.size());
    return "use the sources of these " + count +
           " clones and remove their deallocs";
  }
  StringRef rest = " and remove the dealloc";
  if (merge.dropped.empty())
    rest = "";
  else if (!merge.newFrees.empty())
    rest = " and move its dealloc to the other branch";
  else if (merge.dropped.size() > 1)
    rest = " and remove the deallocs";
  return ("use " + context.quote(merge.copies[0]->getOperand(0)) + rest +
          " (saves 1 allocation and 1 copy)")
      .str();
}

static void report(RuleContext &context, const Trace &trace, const Merge &merge,
                   const std::shared_ptr<const Fix> &fix) {
  for (Operation *clone : merge.copies) {
    Value source = clone->getOperand(0);
    Value base = stripViews(source);
    Report &report =
        context.report(kRedundantClone, clone,
                       "clone of " + context.quote(base) + " is redundant");
    noteAlias(context, report, source, base);
    if (!merge.dropped.empty()) {
      Operation *dealloc = merge.dropped.front();
      BufferId freed = trace.events[trace.getEvents(dealloc).front()].buffer;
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
  Operation *clone = merge.copies.front();
  for (Operation *dealloc : merge.dropped) {
    Report &report =
        context.report(kRedundantDealloc, dealloc,
                       "dealloc of " + context.quote(dealloc->getOperand(0)) +
                           " is needed only because of a redundant clone");
    report.note(clone, context.quote(clone->getResult(0)) + " is the clone");
    report.unnecessary = true;
    report.fix = fix;
  }
}

static void check(RuleContext &context) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions()) {
    const Trace &trace = function->trace;
    MergePlanner planner(trace);
    DenseSet<Operation *> done;
    for (const Event &event : trace.events) {
      if (event.action != Action::Allocate || !isa<CloneOp>(event.op) ||
          !done.insert(event.op).second)
        continue;
      std::optional<Merge> merge = planner.plan(event.op);
      std::optional<Fix> fix =
          merge ? buildMergeFix(trace, *merge) : std::nullopt;
      if (!fix)
        continue;
      fix->title = getTitle(context, *merge);
      done.insert_range(merge->copies);
      // A dealloc that could go with either of two clones is reported once.
      Merge shown = *merge;
      shown.dropped.remove_if(
          [&](Operation *dealloc) { return !done.insert(dealloc).second; });
      report(context, trace, shown, std::make_shared<Fix>(std::move(*fix)));
    }
  }
}

const Rule bufferlens::kRedundantClone = {
    .name = "redundant-clone",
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

The fix is safe. It uses the source, with a cast only where one cannot fail,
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
    .check = check};
