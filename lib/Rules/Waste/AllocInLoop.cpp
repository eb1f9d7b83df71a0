// One buffer serves all iterations of a sequential loop:
//
//   scf.for ... {                        %work = memref.alloc()
//     %work = memref.alloc()             scf.for ... {
//     ...                          =>      ...
//     memref.dealloc %work               }
//   }                                    memref.dealloc %work
//
// Each iteration is done with its buffer before the next begins, and a new
// buffer may start with any contents. Its size is the same in all of them.
// CarriedBuffer.cpp has the buffers that an iteration hands on.
#include "Rules/Waste/MemoryPlan.h"
#include "Rules/Waste/Moves.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace bufferlens;

static bool isSequentialLoop(Operation *op) {
  return isa<scf::ForOp, scf::WhileOp, affine::AffineForOp>(op);
}

/// The outermost loop on each iteration of which the allocation runs, with
/// sizes from outside that loop. Null if there is none.
static Operation *findOutermostLoop(memref::AllocOp alloc) {
  Operation *loop = nullptr;
  for (Operation *op = alloc; op->getParentRegion()->hasOneBlock();) {
    op = op->getParentOp();
    if (!(isSequentialLoop(op) ||
          isa<scf::ExecuteRegionOp, memref::AllocaScopeOp>(op)) ||
        llvm::any_of(alloc->getOperands(), [&](Value size) {
          return op->isAncestor(size.getParentRegion()->getParentOp());
        }))
      break;
    if (isSequentialLoop(op))
      loop = op;
  }
  return loop;
}

/// A loop that may not run can be all that keeps a negative size from the
/// allocation.
static Assumption findGuard(memref::AllocOp alloc, Operation *loop) {
  if (llvm::all_of(alloc->getOperands(), [](Value size) {
        return size.getDefiningOp<memref::DimOp>() ||
               getConstantIntValue(size) >= 0;
      }))
    return {};
  for (Operation *op = alloc; op != loop;) {
    op = op->getParentOp();
    if (isSequentialLoop(op) && countSureIterations(op) == 0)
      return {Assumption::Guard, op};
  }
  return {};
}

void bufferlens::findAllocationsInLoops(Survey &survey) {
  const LiveRanges &ranges = survey.ranges;
  std::optional<Headroom> room;
  for (const LiveRange &range : ranges.getAll()) {
    auto alloc = range.origin.getDefiningOp<memref::AllocOp>();
    Operation *loop = alloc && range.free && range.lastUse && !range.isCloned
                          ? findOutermostLoop(alloc)
                          : nullptr;
    if (!loop)
      continue;
    std::optional<uint64_t> bytes = getStaticBytes(alloc.getType());
    std::array<Headroom::Stretch, 2> added = {
        {{ranges.getIndex(loop), ranges.getIndex(alloc)},
         {ranges.getIndex(range.free) + 1, ranges.getEndIndex(loop)}}};
    if (!room)
      room = survey.getHeadroom(survey.originalPeak, /*everywhere=*/true);
    if (!room->fits(added, bytes))
      continue;

    std::string name = survey.quote(alloc);
    Fix fix{"allocate " + name + " once, above the loop"};
    survey.claim(fix, range);
    fix.assume(findGuard(alloc, loop));
    fix.rewrite.move(alloc, Place::before(loop));
    moveFree(fix.rewrite, range, Place::after(loop));
    Report *report = survey.offer(
        kAllocInLoop, alloc, name + " is allocated and freed on each iteration",
        std::move(fix));
    if (!report)
      continue;
    report->note(loop, "one buffer can serve all iterations of this loop");
    if (survey.isPlanning())
      room->take(added, bytes);
  }
}

const Rule bufferlens::kAllocInLoop = {
    .name = "alloc-in-loop",
    .category = Category::Waste,
    .severity = Severity::Hint,
    .summary = "A buffer can be made once, above a sequential loop.",
    .explanation = R"(
An allocation in a loop calls the allocator on each iteration, and a large one
also has its pages mapped anew.

The rule reports a buffer that each iteration allocates and frees, and one that
an `scf.for` carries and replaces on each iteration. It is silent under a
parallel loop or a branch, if the size changes between iterations, and if holding
the buffer for the whole loop would raise the function's peak.

The fix moves the allocation above the loop and the dealloc below it. A carried
buffer is updated in place where that is possible. Otherwise two buffers take
turns.
)",
    .example = R"(
func.func @rows(%m: memref<64xf32>, %w: memref<64x64xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %work = memref.alloc() : memref<64xf32>
    linalg.exp ins(%m : memref<64xf32>) outs(%work : memref<64xf32>)
    linalg.matvec ins(%w, %work : memref<64x64xf32>, memref<64xf32>) outs(%m : memref<64xf32>)
    memref.dealloc %work : memref<64xf32>
  }
  return
}
)",
    .check = reportSavings<kAllocInLoop>,
    .isSlow = true,
};
