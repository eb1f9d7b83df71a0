#include "Buffers/Elements.h"

#include "Buffers/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace bufferlens;

static constexpr int64_t kDynamic = ShapedType::kDynamic;

static int64_t multiply(int64_t a, int64_t b) {
  if (a == 0 || b == 0)
    return 0;
  return a == kDynamic || b == kDynamic
             ? kDynamic
             : llvm::checkedMul(a, b).value_or(kDynamic);
}

static int64_t add(int64_t a, int64_t b) {
  return a == kDynamic || b == kDynamic
             ? kDynamic
             : llvm::checkedAdd(a, b).value_or(kDynamic);
}

static int64_t toNumber(OpFoldResult value) {
  return getConstantIntValue(value).value_or(kDynamic);
}

void Elements::setPackedShape(ArrayRef<int64_t> shape) {
  dimensions.resize(shape.size());
  int64_t stride = width;
  for (auto [dimension, size] : llvm::reverse(llvm::zip(dimensions, shape))) {
    dimension = {size, stride};
    stride = multiply(stride, size);
  }
}

/// Each stride must step over all that the smaller ones reach.
bool Elements::hasDistinctStrides() const {
  Dimensions sorted;
  for (auto [size, stride] : dimensions) {
    if (size == 1)
      continue;
    if (stride == kDynamic)
      return false;
    sorted.push_back({size, std::abs(stride)});
  }
  llvm::sort(sorted, [](auto &a, auto &b) { return a.stride < b.stride; });
  int64_t reach = width;
  for (auto [size, stride] : sorted) {
    if (reach == kDynamic || stride < reach)
      return false;
    reach = add(reach, multiply(add(size, -1), stride));
  }
  return true;
}

Elements Elements::allOf(Type type) {
  Elements all;
  all.extent = Extent::Whole;
  all.keepsBase = all.keepsIndices = true;
  auto shaped = cast<ShapedType>(type);
  auto memref = dyn_cast<MemRefType>(type);
  bool isPacked = !memref || memref.getLayout().isIdentity();
  if (!shaped.hasRank() || (!isPacked && !memref.isStrided()))
    return all;
  all.setPackedShape(shaped.getShape());
  if (isPacked) {
    all.isDistinct = all.isPacked = all.startsAtBase = true;
    all.offset = 0;
    all.bufferSize = llvm::accumulate(shaped.getShape(), int64_t{1}, multiply);
    return all;
  }
  for (auto [dimension, stride] :
       llvm::zip(all.dimensions, memref.getStridesAndOffset().first))
    dimension.stride = stride;
  all.isDistinct = all.hasDistinctStrides();
  all.offset = all.isDistinct ? 0 : kDynamic;
  return all;
}

Elements Elements::someOf(Type type) {
  Elements some;
  some.isPacked = some.isDistinct = hasIdentityLayout(type);
  return some;
}

/// The same set as the fewest dimensions, innermost first. The first has a
/// stride of 1, and takes in the width.
std::optional<Elements::Dimensions> Elements::normalize() const {
  if (offset == kDynamic)
    return std::nullopt;
  Dimensions sorted;
  for (auto [size, stride] : dimensions) {
    if (size == 1 || stride == 0)
      continue;
    if (size <= 0 || stride < 0)
      return std::nullopt;
    sorted.push_back({size, stride});
  }
  llvm::sort(sorted, [](auto &a, auto &b) { return a.stride < b.stride; });
  Dimensions merged{{width, 1}};
  int64_t end = add(offset, width);
  for (auto [size, stride] : sorted) {
    end = add(end, multiply(size - 1, stride));
    if (stride == multiply(merged.back().size, merged.back().stride))
      merged.back().size = multiply(merged.back().size, size);
    else
      merged.push_back({size, stride});
  }
  return end == kDynamic || offset < 0 ? std::nullopt : std::optional(merged);
}

std::optional<int64_t> Elements::count() const {
  int64_t total = width;
  for (const Dimension &dimension : dimensions)
    total = multiply(total, dimension.size);
  return isDistinct && offset != kDynamic && total != kDynamic
             ? std::optional(total)
             : std::nullopt;
}

bool Elements::contains(const Elements &other) const {
  std::optional<Dimensions> ours = normalize();
  std::optional<Dimensions> theirs = other.normalize();
  if (!ours || !theirs || other.offset < offset)
    return false;
  // Give each of their dimensions to the outermost of ours that divides it,
  // and see that no index of ours runs out.
  SmallVector<int64_t, 4> lastIndex(ours->size());
  int64_t rest = other.offset - offset;
  for (auto [last, dimension] : llvm::reverse(llvm::zip(lastIndex, *ours))) {
    last = rest / dimension.stride;
    rest %= dimension.stride;
  }
  for (auto [size, stride] : *theirs) {
    size_t at = ours->size() - 1;
    while (stride % (*ours)[at].stride != 0)
      --at;
    lastIndex[at] += (size - 1) * (stride / (*ours)[at].stride);
  }
  return llvm::all_of(llvm::zip(lastIndex, *ours), [](auto pair) {
    return std::get<0>(pair) < std::get<1>(pair).size;
  });
}

bool Elements::isDisjointFrom(const Elements &other) const {
  std::optional<Dimensions> ours = normalize();
  std::optional<Dimensions> theirs = other.normalize();
  if (!ours || !theirs)
    return false;
  // The first and last remainder of the addresses, if they do not wrap round.
  // A period of 0 leaves the addresses as they are.
  using Interval = std::optional<std::pair<int64_t, int64_t>>;
  auto modulo = [](int64_t period, int64_t start, const Dimensions &all) {
    int64_t first = period ? start % period : start;
    int64_t last = first;
    for (auto [size, stride] : all)
      last += (size - 1) * (period ? stride % period : stride);
    return period && last >= period ? Interval() : Interval({first, last});
  };
  auto separates = [&](int64_t period) {
    Interval a = modulo(period, offset, *ours);
    Interval b = modulo(period, other.offset, *theirs);
    return a && b && (a->second < b->first || b->second < a->first);
  };
  return separates(0) ||
         llvm::any_of(llvm::concat<Dimension>(*ours, *theirs),
                      [&](const Dimension &d) { return separates(d.stride); });
}

/// For a view whose addresses are known, though not derived from its source's.
void Elements::deriveExtent() {
  std::optional<Dimensions> merged = normalize();
  if (offset != kDynamic && offset != 0)
    extent = Extent::Part;
  else if (merged && merged->size() == 1 && merged->front().size == bufferSize)
    extent = Extent::Whole;
  else
    extent = Extent::Unsure;
}

Elements Elements::slice(ArrayRef<IndexRange> ranges) const {
  Elements part = *this;
  part.isPacked = part.keepsIndices = false;
  if (dimensions.size() != ranges.size()) {
    part.offset = kDynamic;
    part.dimensions.assign(ranges.size(), {kDynamic, kDynamic});
  }
  for (auto [dimension, range] : llvm::zip(part.dimensions, ranges)) {
    bool repeats =
        range.count != 1 && (range.step == 0 || range.step == kDynamic);
    bool areSizesKnown = range.count != kDynamic && dimension.size != kDynamic;
    Extent shown = Extent::Unsure;
    if (areSizesKnown && range.count == dimension.size)
      shown = repeats ? Extent::Unsure : Extent::Whole;
    else if (areSizesKnown || range.first != 0)
      shown = Extent::Part;
    part.extent = std::max(part.extent, shown);
    part.isDistinct &= !repeats;
    part.offset = add(part.offset, multiply(range.first, dimension.stride));
    dimension = {range.count, multiply(dimension.stride, range.step)};
  }
  return part;
}

/// The same elements in the same order, with the shape of `view`.
void Elements::reshape(Value view) {
  auto type = cast<ShapedType>(view.getType());
  Dimensions old = dimensions;
  if (type.hasRank())
    setPackedShape(type.getShape());
  if (isPacked && type.hasRank())
    return;
  Operation *op = view.getDefiningOp();
  auto expand = dyn_cast<memref::ExpandShapeOp>(op);
  auto collapse = dyn_cast<memref::CollapseShapeOp>(op);
  if (expand && old.size() == expand.getReassociation().size()) {
    for (auto [from, group] : llvm::zip(old, expand.getReassociationIndices()))
      for (int64_t index : llvm::reverse(group)) {
        dimensions[index].stride = from.stride;
        from.stride = multiply(from.stride, dimensions[index].size);
      }
  } else if (collapse && std::ssize(old) == collapse.getSrcType().getRank()) {
    // The op is undefined unless each group is contiguous.
    for (auto [to, group] :
         llvm::zip(dimensions, collapse.getReassociationIndices()))
      for (int64_t index : group)
        if (old[index].size != 1)
          to.stride =
              old[index].size == kDynamic ? kDynamic : old[index].stride;
  } else {
    offset = kDynamic;
    dimensions.clear();
  }
}

/// These ops count from the aligned pointer, whatever their source shows.
void Elements::reinterpret(Value view) {
  Operation *op = view.getDefiningOp();
  auto type = cast<MemRefType>(view.getType());
  int64_t base = startsAtBase && keepsBase ? 0 : kDynamic;
  if (auto bytes = dyn_cast<memref::ViewOp>(op)) {
    Type element = type.getElementType();
    unsigned bits =
        element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0;
    bool isSized = bits >= 8 && llvm::isPowerOf2_32(bits);
    width = isSized ? bits / 8 : 1;
    offset = isSized ? add(base, toNumber(bytes.getByteShift())) : kDynamic;
    setPackedShape(type.getShape());
    isDistinct = isPacked = true;
    keepsBase = false;
    extent =
        isZeroInteger(bytes.getByteShift()) ? Extent::Unsure : Extent::Part;
    return;
  }
  auto strided = dyn_cast<memref::ReinterpretCastOp>(op);
  int64_t shift = strided ? toNumber(strided.getMixedOffsets().front()) : 0;
  dimensions.clear();
  if (strided)
    for (auto [size, stride] :
         llvm::zip(strided.getMixedSizes(), strided.getMixedStrides()))
      dimensions.push_back({toNumber(size), multiply(toNumber(stride), width)});
  offset = add(base, shift);
  isPacked = type.getLayout().isIdentity() && !mayContradictItsType(op);
  isDistinct = isPacked || hasDistinctStrides();
  deriveExtent();
  if (shift != 0 && shift != kDynamic)
    extent = Extent::Part;
}

Elements Elements::getView(Value view) const {
  Operation *op = view.getDefiningOp();
  Elements shown = *this;
  shown.keepsIndices = false;
  auto type = dyn_cast<MemRefType>(view.getType());
  if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
    SmallVector<IndexRange> ranges;
    for (auto [first, count, step] :
         llvm::zip(subview.getMixedOffsets(), subview.getMixedSizes(),
                   subview.getMixedStrides()))
      ranges.push_back({toNumber(first), toNumber(count), toNumber(step)});
    shown = slice(ranges);
    llvm::SmallBitVector dropped = findDroppedDimensions(subview);
    for (size_t index = dropped.size(); index-- > 0;)
      if (dropped[index])
        shown.dimensions.erase(shown.dimensions.begin() + index);
  } else if (isa<memref::ExpandShapeOp, memref::CollapseShapeOp,
                 memref::ReshapeOp>(op)) {
    shown.reshape(view);
  } else if (isa<memref::ReinterpretCastOp, memref::ViewOp,
                 memref::ExtractStridedMetadataOp>(op)) {
    shown.reinterpret(view);
    // The base buffer stands for the allocation, not for its first element.
    if (isa<memref::ExtractStridedMetadataOp>(op))
      shown.extent = Extent::Unsure;
    return shown;
  } else if (auto transpose = dyn_cast<memref::TransposeOp>(op)) {
    shown.isPacked = false;
    if (std::ssize(dimensions) == type.getRank())
      for (auto [index, dimension] : llvm::enumerate(shown.dimensions))
        dimension =
            dimensions[transpose.getPermutation().getDimPosition(index)];
  } else if (isa<memref::CastOp, memref::AssumeAlignmentOp,
                 memref::DistinctObjectsOp>(op)) {
    shown.keepsIndices = keepsIndices;
    if (type && std::ssize(dimensions) == type.getRank())
      for (auto [dimension, size] :
           llvm::zip(shown.dimensions, type.getShape()))
        dimension.size = std::max(dimension.size, size);
  } else {
    shown = {};
    shown.extent = std::max(extent, Extent::Unsure);
    shown.keepsBase =
        keepsBase && isa<memref::MemorySpaceCastOp, vector::TypeCastOp>(op);
  }
  if (hasIdentityLayout(view.getType()) && !mayContradictItsType(op))
    shown.isPacked = shown.isDistinct = true;
  return shown;
}

bool bufferlens::mayContradictItsType(Operation *op) {
  if (auto subview = dyn_cast<memref::SubViewOp>(op))
    return hasIdentityLayout(subview.getType()) &&
           !ShapedType::isStaticShape(
               subview.getType().getStridesAndOffset().first);
  auto cast = dyn_cast<memref::ReinterpretCastOp>(op);
  if (!cast || !hasIdentityLayout(cast.getType()))
    return false;
  // The stride that a packed layout has next, or null if it cannot be named.
  OpFoldResult packed = getAsIndexOpFoldResult(op->getContext(), 1);
  SmallVector<OpFoldResult> sizes = cast.getMixedSizes();
  SmallVector<OpFoldResult> strides = cast.getMixedStrides();
  for (auto [size, stride] : llvm::reverse(llvm::zip(sizes, strides))) {
    if (isOneInteger(size))
      continue;
    if (!packed || !isEqualConstantIntOrValue(stride, packed))
      return true;
    int64_t next = multiply(toNumber(size), toNumber(stride));
    packed = next != kDynamic ? getAsIndexOpFoldResult(op->getContext(), next)
             : isOneInteger(stride) ? size
                                    : OpFoldResult();
  }
  return false;
}
