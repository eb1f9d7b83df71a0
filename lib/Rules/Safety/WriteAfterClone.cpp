#include "Buffers/Merge.h"
#include "Buffers/Order.h"
#include "Buffers/Views.h"
#include "Rules/FaultReports.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace bufferlens;
using bufferization::CloneOp;

static void addFix(Report &report, CloneOp clone) {
  auto type = dyn_cast<MemRefType>(clone.getType());
  if (!type)
    return;
  MemRefType packed = MemRefType::Builder(type).setLayout({});
  if (!isSafeCast(packed, type))
    return;
  Rewrite &rewrite =
      addUnsafeFix(report, "turn the clone into an allocation and a copy",
                   clone.getOutput());
  Place before = Place::before(clone);
  SmallVector<ValueRef> sizes;
  for (int64_t dim = 0; dim < type.getRank(); ++dim) {
    if (!type.isDynamicDim(dim))
      continue;
    ValueRef index = rewrite.insert(
        before, {},
        [dim](OpBuilder &builder, Location loc, ValueRange) {
          return arith::ConstantIndexOp::create(builder, loc, dim);
        },
        "c" + std::to_string(dim));
    sizes.push_back(rewrite.insert(
        before, {clone.getInput(), index},
        [](OpBuilder &builder, Location loc, ValueRange operands) {
          return memref::DimOp::create(builder, loc, operands[0], operands[1]);
        },
        "dim"));
  }
  auto buildAlloc = [packed](OpBuilder &builder, Location loc,
                             ValueRange operands) {
    return memref::AllocOp::create(builder, loc, packed, operands);
  };
  if (packed == type)
    rewrite.replace(clone, sizes, buildAlloc);
  else
    rewrite.replace(
        clone, rewrite.insert(before, sizes, buildAlloc, "alloc"),
        [type](OpBuilder &builder, Location loc, ValueRange operands) {
          return memref::CastOp::create(builder, loc, type, operands[0]);
        });
  rewrite.insert(Place::after(clone), {clone.getInput(), clone.getOutput()},
                 [](OpBuilder &builder, Location loc, ValueRange operands) {
                   return memref::CopyOp::create(builder, loc, operands[0],
                                                 operands[1]);
                 });
}

/// Reports the first write to one side that a read of the other can see.
static bool checkPairing(RuleContext &context, Trace &trace, CloneOp clone,
                         const Pairing &pairing,
                         DenseSet<Operation *> &reported) {
  const Buffer &source = trace.buffers[pairing.source];
  const Buffer &copy = trace.buffers[pairing.copy];
  if (source.isOpaque || copy.isOpaque || source.isFaulty || copy.isFaulty)
    return false;
  auto report = [&](const OrderSearch::Pair &pair) {
    const Event &write = pair.first;
    const Event &read = pair.second;
    // Two parts need not overlap, and an op may read an element, then write it.
    const Event &ofSource = write.buffer == pairing.source ? write : read;
    if (!write.isDefinite || !read.isDefinite || write.time == read.time ||
        (ofSource.shown->extent != Extent::Whole &&
         pairing.read->shown->extent != Extent::Whole &&
         !isSameView(ofSource.value, clone.getInput())) ||
        !trace.conditions.findWitness(pair.when, pair.when))
      return false;
    if (!reported.insert(write.op).second)
      return true;
    std::string written = context.quote(write.value);
    std::string seen = context.quote(read.value);
    Report &report =
        context.report(kWriteAfterClone, write.op,
                       "whether this write to " + written + " shows in " +
                           seen + " depends on how the clone is lowered");
    report.note(clone.getOperation(),
                context.quote(clone.getOutput()) + " is a clone of " +
                    context.quote(clone.getInput()) + ", and may be an alias");
    report.note(read.op,
                seen + (read.action == Action::Return ? " is returned here"
                                                      : " is read here"));
    addFix(report, clone);
    return true;
  };
  OrderSearch search(trace);
  unsigned time = pairing.read->time;
  Cond when = pairing.read->when;
  bool ofCopy = search.find({.firsts = copy.timeline.writes,
                             .seconds = source.timeline.reads,
                             .after = time,
                             .birth = source.birth,
                             .when = when},
                            report);
  return search.find({.firsts = source.timeline.writes,
                      .seconds = copy.timeline.reads,
                      .after = time,
                      .birth = time,
                      .when = when},
                     report) ||
         ofCopy;
}

static void check(RuleContext &context) {
  auto &model = context.getAnalysis<BufferModel>();
  DenseSet<Operation *> reported;
  context.walk([&](CloneOp clone) {
    if (FunctionModel *function = model.lookup(clone))
      for (const Pairing &pairing : getPairings(function->trace, clone))
        if (checkPairing(context, function->trace, clone, pairing, reported))
          return;
  });
}

const Rule bufferlens::kWriteAfterClone = {
    .name = "write-after-clone",
    .category = Category::Fault,
    .summary = "One side of a clone is written, and the other is then read.",
    .explanation = R"(
`bufferization.clone` may be lowered to a copy or to an alias, and
`--canonicalize` may remove it. What the read sees then differs from one
pipeline to the next.

The rule reports the first such write to each side. It is silent if the other
side is not read again, and if the write is only assumed, as in a call of a
function without a body.

The fix is unsafe, since it decides the question. It turns the clone into
`memref.alloc` and `memref.copy`.
)",
    .example = R"(
func.func @scratch(%in: memref<4xf32>, %i: index, %v: f32) -> f32 {
  %scratch = bufferization.clone %in : memref<4xf32> to memref<4xf32>
  memref.store %v, %scratch[%i] : memref<4xf32>
  %old = memref.load %in[%i] : memref<4xf32>
  %new = memref.load %scratch[%i] : memref<4xf32>
  memref.dealloc %scratch : memref<4xf32>
  %sum = arith.addf %old, %new : f32
  return %sum : f32
}
)",
    .check = check,
};
