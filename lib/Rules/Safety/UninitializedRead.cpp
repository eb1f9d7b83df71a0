#include "Rules/FaultReports.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace bufferlens;

static constexpr size_t kMaxWritesNoted = 3;

/// What an accumulator must start as; null if the read is of none.
static TypedAttr findIdentity(OpOperand &read) {
  Operation *op = read.getOwner();
  Value old;
  if (auto structured = dyn_cast<linalg::LinalgOp>(op);
      structured && structured.isDpsInit(&read))
    old = structured.getMatchingBlockArgument(&read);
  else if (isa<memref::LoadOp, affine::AffineLoadOp>(op))
    old = op->getResult(0);
  if (!old || !old.hasOneUse() || !old.getType().isIntOrFloat())
    return nullptr;
  Operation *combiner = *old.user_begin();
  if (!isa<arith::AddFOp, arith::AddIOp, arith::MulFOp, arith::MulIOp,
           arith::MaximumFOp, arith::MinimumFOp, arith::MaxSIOp, arith::MinSIOp,
           arith::MaxUIOp, arith::MinUIOp, arith::OrIOp, arith::MaxNumFOp,
           arith::MinNumFOp>(combiner))
    return nullptr;
  // MLIR's identity of these is a NaN, which is no use for an empty reduction.
  if (isa<arith::MaxNumFOp, arith::MinNumFOp>(combiner)) {
    auto type = cast<FloatType>(old.getType());
    if (!APFloat::semanticsHasInf(type.getFloatSemantics()))
      return nullptr;
    return FloatAttr::get(type,
                          APFloat::getInf(type.getFloatSemantics(),
                                          isa<arith::MaxNumFOp>(combiner)));
  }
  return arith::getNeutralElement(combiner).value_or(nullptr);
}

static void addFix(RuleContext &context, Report &report,
                   const UninitializedRead &fault) {
  TypedAttr identity = findIdentity(*fault.read);
  Operation *maker = fault.origin.getDefiningOp();
  if (!identity || identity.getType() != getElementTypeOrSelf(fault.origin) ||
      !isa<RankedTensorType, MemRefType>(fault.origin.getType()) ||
      !isModelled(maker))
    return;
  maker->getContext()->loadDialect<linalg::LinalgDialect>();
  Rewrite &rewrite = addUnsafeFix(
      report,
      "fill " + context.quote(fault.origin) + " with " +
          StringRef(debugString(identity)).split(" :").first + " first",
      fault.origin);
  Place place = fault.firstUse ? Place::before(fault.firstUse->getOwner())
                               : Place::after(maker);
  ValueRef start = rewrite.insert(
      place, {},
      [identity](OpBuilder &builder, Location loc, ValueRange) {
        return arith::ConstantOp::create(builder, loc, identity);
      },
      "identity");
  ValueRef filled = rewrite.insert(
      place, {start, fault.origin},
      [](OpBuilder &builder, Location loc, ValueRange values) {
        return linalg::FillOp::create(builder, loc, values.take_front(),
                                      values.take_back());
      },
      "filled");
  if (fault.firstUse)
    rewrite.setOperand(*fault.firstUse, filled);
}

static void report(RuleContext &context, const UninitializedRead &fault) {
  Operation *op = fault.read->getOwner();
  Value value = fault.read->get();
  auto writer = dyn_cast<DestinationStyleOpInterface>(op);
  StringRef verb = isa<CallOpInterface>(op) ? " is read by the callee"
                   : writer && writer.isDpsInit(fault.read)
                       ? " is accumulated into"
                       : " is read";
  Report &report = context.report(
      kUninitializedRead, op,
      context.quote(value) + verb + ", but " +
          (fault.isPartial        ? "a part of it is uninitialized"
           : fault.writes.empty() ? "is uninitialized"
                                  : "these elements are uninitialized"));
  report.note(fault.origin, context.quote(fault.origin) +
                                " is made here, with undefined contents");
  if (!fault.firstUse)
    noteAlias(context, report, value, fault.origin);
  else if (value != fault.origin)
    report.note(value, context.quote(value) + " comes from " +
                           context.quote(fault.origin));
  for (Operation *write : ArrayRef(fault.writes).take_front(kMaxWritesNoted))
    report.note(write, fault.isPartial ? "only some elements are written here"
                                       : "other elements are written here");
  addFix(context, report, fault);
}

static void check(RuleContext &context) {
  for (FunctionModel *function :
       context.getAnalysis<BufferModel>().getFunctions()) {
    DenseSet<Operation *> reported;
    for (const UninitializedRead &fault : function->uninitializedReads)
      if (reported.insert(fault.read->getOwner()).second)
        report(context, fault);
  }
}

const Rule bufferlens::kUninitializedRead = {
    .name = "uninitialized-read",
    .category = Category::Fault,
    .summary = "No write can have reached what an op reads, or a part of it.",
    .explanation = R"(
A new buffer and a `tensor.empty` hold whatever the memory held before. A matmul
or a reduction adds to its `outs`, so without a fill its result is garbage,
though often not in a small test.

The memory is followed through views, slices, calls and the first iteration of
loops. The rule is silent if a write may come first on any path, and if what is
read does not reach a result, a branch, a call or the caller's memory. So a
benchmark, the padding of a tile, and a copy of a partly written buffer are not
reported.

The fix is unsafe. It fills an accumulator with the identity of its operation:
0 for a sum, 1 for a product, the least value for a maximum.
)",
    .example = R"(
func.func @product(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %empty = tensor.empty() : tensor<4x4xf32>
  %c = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%empty : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %c : tensor<4x4xf32>
}
)",
    .check = check,
};
