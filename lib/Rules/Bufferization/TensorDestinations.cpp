// A tensor that is copied into a slice can be computed there:
//
//   %e = tensor.empty()                   %slice = tensor.extract_slice %all[8]
//   %y = linalg.exp ins(%x) outs(%e)  =>  %y = linalg.exp ins(%x) outs(%slice)
//   tensor.insert_slice %y into %all[8]   tensor.insert_slice %y into %all[8]
//
// The destination that is replaced is undefined, or is overwritten unread, so
// any tensor of its shape gives the same result. The slice has that shape,
// since each op on the way keeps it. The ops that move up to make the slice are
// pure. A pad is its source inserted into a fill, and a concat is its inputs
// inserted into an empty tensor, so they are first spelled like that.
#include "Rules/Bufferization/TensorDestinations.h"

#include "Buffers/Accesses.h"
#include "Rules/Bufferization/TensorFixes.h"
#include "Rules/Bufferization/TensorFunction.h"
#include "Support/Bytes.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace bufferlens;

static constexpr unsigned kMaxWrites = 32;

/// The destinations through which a tensor is computed, from the last write
/// back to one that may start from any tensor.
using Writes = SmallVector<OpOperand *>;

/// Other users, such as a reshape or a call, may copy a strided buffer, which
/// One-Shot's analysis does not show.
static bool readsAnyLayout(OpOperand &use) {
  auto structured = dyn_cast<linalg::LinalgOp>(use.getOwner());
  return structured ? structured.isDpsInput(&use)
                    : isa<tensor::ExtractOp, tensor::DimOp>(use.getOwner());
}

/// Empty unless all of them stand in `block`.
static Writes findWrites(OpOperand &copied, Block *block) {
  Writes writes;
  for (OpOperand *use = &copied; writes.size() < kMaxWrites;) {
    auto writer = use->get().getDefiningOp<DestinationStyleOpInterface>();
    if (!writer || writer->getBlock() != block || !isModelled(writer) ||
        isa<LoopLikeOpInterface, bufferization::MaterializeInDestinationOp>(
            writer.getOperation()) ||
        !llvm::all_of(use->get().getUses(), [&](OpOperand &other) {
          return &other == use || readsAnyLayout(other);
        }))
      break;
    use = writer.getTiedOpOperand(cast<OpResult>(use->get()));
    writes.push_back(use);
    if (use->get().getDefiningOp<tensor::EmptyOp>() || overwritesAll(*use))
      return writes;
  }
  return {};
}

static Operation *getFirstWriter(const Writes &writes) {
  return writes.back()->getOwner();
}

static void writeInto(Candidate &candidate, const Writes &writes,
                      ValueRef destination) {
  Rewrite &rewrite = candidate.fix->rewrite;
  rewrite.setOperand(*writes.back(), destination);
  auto empty = writes.back()->get().getDefiningOp<tensor::EmptyOp>();
  if (empty && empty->hasOneUse() && isModelled(empty))
    rewrite.erase(empty);
  llvm::append_range(candidate.inPlace, writes);
}

/// With a stride of 0 the elements are not distinct, and a vector store packs
/// those of less than a byte.
static bool isComputableInPlace(OffsetSizeAndStrideOpInterface slice,
                                Value source) {
  Type element = getElementTypeOrSelf(source);
  return llvm::all_of(slice.getMixedStrides(),
                      [](OpFoldResult stride) {
                        return getConstantIntValue(stride).value_or(0) != 0;
                      }) &&
         (!element.isIntOrFloat() || element.getIntOrFloatBitWidth() % 8 == 0);
}

static bool planInsertion(Candidate &candidate, OpOperand &source) {
  Operation *op = source.getOwner();
  OpOperand &target =
      cast<SubsetInsertionOpInterface>(op).getDestinationOperand();
  Operation *end =
      isa<tensor::ParallelInsertSliceOp>(op) ? op->getParentOp() : op;
  Writes writes = findWrites(source, end->getBlock());
  auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
  if (writes.empty() || !isModelled(op) ||
      (slice ? !isComputableInPlace(slice, source.get())
             : target.get().getType() != source.get().getType()))
    return false;

  Fix &fix = *candidate.fix;
  Operation *first = getFirstWriter(writes);
  auto needed = llvm::to_vector(op->getOperands().drop_front());
  if (failed(makeAvailable(fix, needed, first)))
    return false;
  // The verifier keeps a static slice within a static tensor.
  bool mayTrap = needed.size() > 1 ||
                 !cast<ShapedType>(target.get().getType()).hasStaticShape();
  fix.assume(findGuard(first, end, mayTrap));
  ValueRef destination = target.get();
  if (slice)
    destination = fix.rewrite.insert(
        Place::before(first), llvm::to_vector_of<ValueRef>(needed),
        [type = cast<RankedTensorType>(source.get().getType()),
         offsets = slice.getStaticOffsets(), sizes = slice.getStaticSizes(),
         strides = slice.getStaticStrides(), i = slice.getOffsets().size(),
         j = slice.getSizes().size()](OpBuilder &b, Location loc,
                                      ValueRange v) {
          return tensor::ExtractSliceOp::create(
              b, loc, type, v[0], v.slice(1, i), v.slice(1 + i, j),
              v.drop_front(1 + i + j), offsets, sizes, strides);
        },
        "slice");
  candidate.inPlace = {&source, &target};
  writeInto(candidate, writes, destination);
  fix.changes.push_back(target.get());
  return true;
}

namespace {
/// A static part of a tensor, with unit strides.
struct Window {
  ValueRef extract(Rewrite &rewrite, Place place, ValueRef whole) const {
    return rewrite.insert(
        place, {whole},
        [*this](OpBuilder &b, Location loc, ValueRange v) {
          return tensor::ExtractSliceOp::create(
              b, loc, type, v[0], ValueRange(), ValueRange(), ValueRange(),
              offsets, type.getShape(), getStrides());
        },
        "slice");
  }
  ValueRef insert(Rewrite &rewrite, Place place, Value part,
                  ValueRef whole) const {
    return rewrite.insert(
        place, {part, whole},
        [*this](OpBuilder &b, Location loc, ValueRange v) {
          return tensor::InsertSliceOp::create(
              b, loc, v[1].getType(), v[0], v[1], ValueRange(), ValueRange(),
              ValueRange(), offsets, type.getShape(), getStrides());
        },
        "inserted");
  }
  SmallVector<int64_t> getStrides() const {
    return SmallVector<int64_t>(offsets.size(), 1);
  }

  RankedTensorType type;
  SmallVector<int64_t> offsets;
};
} // namespace

static bool isPlainAndStatic(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && !tensor.getEncoding() &&
         tensor.getElementType().isSignlessIntOrIndexOrFloat();
}

static bool planPad(Candidate &candidate, tensor::PadOp pad) {
  Writes writes = findWrites(pad.getSourceMutable(), pad->getBlock());
  Value padding = pad.getConstantPaddingValue();
  auto isNegative = [](int64_t n) { return n < 0; };
  if (writes.empty() || !padding || pad.getNofold() ||
      llvm::any_of(pad.getStaticLow(), isNegative) ||
      llvm::any_of(pad.getStaticHigh(), isNegative) ||
      !llvm::all_of(pad.getBody()->without_terminator(),
                    [](Operation &op) { return isa<arith::ConstantOp>(op); }))
    return false;
  Fix &fix = *candidate.fix;
  OpFoldResult element = padding;
  if (pad.getRegion().isAncestor(padding.getParentRegion()))
    element = padding.getDefiningOp<arith::ConstantOp>().getValue();
  else if (failed(makeAvailable(fix, padding, getFirstWriter(writes))))
    return false;

  Rewrite &rewrite = fix.rewrite;
  Place start = Place::before(getFirstWriter(writes));
  ValueRef whole = insertFill(rewrite, start, element,
                              insertEmpty(rewrite, start, pad.getResultType()));
  Window window{pad.getSourceType(), llvm::to_vector(pad.getStaticLow())};
  writeInto(candidate, writes, window.extract(rewrite, start, whole));
  rewrite.replaceUses(
      pad.getResult(),
      window.insert(rewrite, Place::before(pad), pad.getSource(), whole));
  rewrite.erase(pad);
  return true;
}

static bool planConcat(Candidate &candidate, tensor::ConcatOp concat) {
  struct Part {
    Value value;
    Window window;
    Writes writes;
  };
  std::vector<Part> computed, copied;
  SmallVector<int64_t> offsets(concat.getRank(), 0);
  for (OpOperand &input : concat->getOpOperands()) {
    auto type = cast<RankedTensorType>(input.get().getType());
    Part part{
        input.get(), {type, offsets}, findWrites(input, concat->getBlock())};
    (part.writes.empty() ? copied : computed).push_back(std::move(part));
    offsets[concat.getDim()] += type.getDimSize(concat.getDim());
  }
  if (computed.empty())
    return false;
  llvm::stable_sort(computed, [](const Part &a, const Part &b) {
    return getFirstWriter(a.writes)->isBeforeInBlock(getFirstWriter(b.writes));
  });

  // One-Shot takes any two slices to overlap, so each part is put back before
  // the next is taken out.
  Rewrite &rewrite = candidate.fix->rewrite;
  ValueRef whole =
      insertEmpty(rewrite, Place::before(getFirstWriter(computed[0].writes)),
                  concat.getResultType());
  Operation *finished = nullptr;
  for (const Part &part : computed) {
    Operation *first = getFirstWriter(part.writes);
    if (finished && !finished->isBeforeInBlock(first)) {
      copied.push_back(part);
      continue;
    }
    writeInto(candidate, part.writes,
              part.window.extract(rewrite, Place::before(first), whole));
    finished = part.value.getDefiningOp();
    whole =
        part.window.insert(rewrite, Place::after(finished), part.value, whole);
  }
  for (const Part &part : copied)
    whole =
        part.window.insert(rewrite, Place::before(concat), part.value, whole);
  rewrite.replaceUses(concat.getResult(), whole);
  rewrite.erase(concat);
  return true;
}

static void checkFunction(RuleContext &context, TensorFunction &function) {
  std::vector<Candidate> candidates;
  DenseMap<const Fix *, Operation *> copiers;
  auto consider = [&](Operation *op, function_ref<bool(Candidate &)> plan) {
    Candidate candidate{std::make_shared<Fix>(Fix{.keepsBehavior = true})};
    if (!plan(candidate))
      return;
    copiers[candidate.fix.get()] = op;
    candidates.push_back(std::move(candidate));
  };
  for (OpOperand *source : function.getPlan().subsetCopies)
    consider(source->getOwner(),
             [&](Candidate &c) { return planInsertion(c, *source); });
  for (Value result : function.getPlan().allocations) {
    Operation *op = result.getDefiningOp();
    if (!isPlainAndStatic(result.getType()) ||
        !llvm::all_of(op->getOperandTypes(), isPlainAndStatic))
      continue;
    if (auto pad = dyn_cast<tensor::PadOp>(op))
      consider(op, [&](Candidate &c) { return planPad(c, pad); });
    else if (auto concat = dyn_cast<tensor::ConcatOp>(op))
      consider(op, [&](Candidate &c) { return planConcat(c, concat); });
  }

  for (const Candidate &candidate : function.confirm(candidates)) {
    Operation *op = copiers.lookup(candidate.fix.get());
    OpOperand *first = candidate.inPlace.back();
    Value source = *llvm::find_if(op->getOperands(), [&](Value operand) {
      return llvm::any_of(candidate.inPlace, [&](OpOperand *write) {
        return write->getOwner() == operand.getDefiningOp();
      });
    });
    std::string name = context.quote(source);
    candidate.fix->title = "compute " + name + " in its destination";
    Report &report = context.report(
        kCopyIntoDestination, op,
        "bufferization copies " + name + " (" + formatSize(source.getType()) +
            ") into its destination, where it could be computed");
    report.note(first->getOwner(), "this op writes into " +
                                       context.quote(first->get()) +
                                       " instead");
    report.fix = candidate.fix;
  }
}

void bufferlens::checkTensorDestinations(RuleContext &context) {
  for (TensorFunction &function : context.getAnalysis<TensorFunctions>())
    checkFunction(context, function);
}
