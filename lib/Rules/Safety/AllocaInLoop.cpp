#include "Rules/BufferEdits.h"
#include "Rules/Safety/Allocas.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace bufferlens;

/// Whether a loop around the alloca surely can run it a second time.
static bool repeats(Reachability &reachability, Operation *alloca,
                    Operation *loop) {
  LoopNest nest(alloca);
  CounterSet own = nest.getCountersOf(loop);
  if (!own)
    return alloca->getParentOp() == loop || reachability.isReachedAtAll(alloca);
  unsigned counter = llvm::countr_zero(own);
  if (Iteration(nest, 0).getBounds(counter).count().value_or(2) < 2)
    return false;
  return llvm::count_if(std::array{0, 1, -2}, [&](int at) {
           Iteration::Position position(nest.counters.size());
           position[counter] = at;
           Iteration iteration(nest, position);
           return reachability.find(alloca, iteration, 0).isReached;
         }) >= 2;
}

static bool restoresStack(Block *block) {
  return llvm::any_of(*block, [](Operation &op) {
    return op.getName().getStringRef() == "llvm.intr.stackrestore";
  });
}

static void checkAlloca(RuleContext &context, Trace &trace,
                        Reachability &reachability, memref::AllocaOp alloca,
                        const Event &event) {
  Operation *innermost = nullptr;
  Operation *outermost = nullptr;
  Operation *scope = alloca->getParentOp();
  for (; isa<scf::ForOp, scf::WhileOp, affine::AffineForOp, scf::IfOp,
             affine::AffineIfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(
             scope) &&
         scope != trace.body->getParentOp();
       scope = scope->getParentOp()) {
    if (!isa<LoopLikeOpInterface>(scope))
      continue;
    outermost = scope;
    if (!innermost && repeats(reachability, alloca, scope))
      innermost = scope;
  }
  bool isInCycle = !outermost && event.loopRun != 0 &&
                   alloca->getParentRegion() == trace.body &&
                   !alloca->getBlock()->isEntryBlock();
  std::optional<uint64_t> bytes = getAllocaBytes(alloca);
  if ((!innermost && !isInCycle) || bytes == 0U ||
      restoresStack(alloca->getBlock()))
    return;

  std::string name = context.quote(alloca);
  Report &report = context.report(kAllocaInLoop, alloca,
                                  name + " takes " +
                                      (bytes ? formatBytes(*bytes) + " " : "") +
                                      "more stack on every iteration");
  if (innermost)
    report.note(innermost, "once lowered, this loop gives no stack back");
  const Buffer &buffer = trace.buffers[event.buffer];
  if (!outermost || !staysInItsBlock(buffer))
    return;
  if (alloca->getNumOperands() != 0 ||
      bytes > context.getSubject().options.stackLimit)
    return offerHeap(context, report, buffer);
  addUnsafeFix(report, "move " + name + " above the loop", alloca)
      .move(alloca, Place::before(outermost));
}

static void check(RuleContext &context) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions()) {
    Reachability reachability(function->trace);
    forEachAlloca(
        function->trace, [&](memref::AllocaOp alloca, const Event &event) {
          if (event.loopRun != 0 && !alloca.getType().getMemorySpace())
            checkAlloca(context, function->trace, reachability, alloca, event);
        });
  }
}

const Rule bufferlens::kAllocaInLoop = {
    .name = "alloca-in-loop",
    .category = Category::Fault,
    .summary = "Once lowered, the stack grows on every iteration of a loop.",
    .explanation = R"(
Lowering a loop to branches gives no stack back until the function returns, so
a long loop overflows it.

The rule is silent inside a `memref.alloca_scope`, directly in a parallel loop,
in a loop that runs once or restores the stack, and for an alloca with a memory
space.

The fix is unsafe. It moves an alloca of a static size above the loop, where all
iterations share it, and any other to the heap. Wrapping the loop's body in
`memref.alloca_scope` also cures it.
)",
    .example = R"(
func.func private @use(memref<1024xf32>)
func.func @tiles() {
  affine.for %i = 0 to 100000 {
    %tile = memref.alloca() : memref<1024xf32>
    func.call @use(%tile) : (memref<1024xf32>) -> ()
  }
  return
}
)",
    .check = check,
};
