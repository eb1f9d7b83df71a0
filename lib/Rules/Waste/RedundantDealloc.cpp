// The entries of a `bufferization.dealloc` that free nothing:
//
//   %own = bufferization.dealloc (%a, %b, %b, %r) if (%false, %p, %q, %s)
//   retain (%r)
//   =>  %pq = arith.ori %p, %q;  %o = ... (%b) if (%pq) retain (%r);  %own =
//   arith.ori %o, %s
//
// The op frees each buffer once if any of its conditions holds and it is not
// retained, and a result is the `or` of the conditions of that buffer. Entries
// are taken for one buffer only if they are views of one value with the same
// aligned pointer, which is what the op compares.
#include "Buffers/Views.h"
#include "Rules/Waste/CloneMerges.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"

using namespace bufferlens;
using bufferization::DeallocOp;

namespace {
/// What is left of a `bufferization.dealloc` without its idle entries.
struct Remainder {
  struct Entry {
    Value memref;
    /// It is freed if any of them holds.
    SmallVector<Value, 1> conditions;
  };
  /// By the base of their views.
  llvm::MapVector<Value, Entry> entries;
  /// For each result, conditions of dropped entries that also make it true.
  SmallVector<SmallVector<Value, 1>> owned;
  /// Why the first entry that is dropped can go.
  std::string reason;
};
} // namespace

/// As far as the views keep the aligned pointer.
static Value findBase(Value value) {
  return stripViews(value, [](Operation *view) {
    return isModelled(view) && !isa<memref::ViewOp>(view);
  });
}

static bool isNewBuffer(Value base) {
  return isa_and_present<memref::AllocOp, memref::AllocaOp>(
      base.getDefiningOp());
}

static bool isFunctionArgument(Value base) {
  auto argument = dyn_cast<BlockArgument>(base);
  return argument && argument.getOwner()->isEntryBlock() &&
         isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

static bool areDistinct(Value a, Value b) {
  return a != b &&
         ((isNewBuffer(a) && (isNewBuffer(b) || isFunctionArgument(b))) ||
          (isNewBuffer(b) && isFunctionArgument(a)));
}

static Remainder simplify(RuleContext &context, DeallocOp op) {
  Remainder rest;
  rest.owned.resize(op->getNumResults());
  SmallVector<Value> retained(llvm::map_range(op.getRetained(), findBase));
  DenseSet<Value> isRetained(llvm::from_range, retained);
  for (auto [memref, condition] :
       llvm::zip(op.getMemrefs(), op.getConditions())) {
    Value base = findBase(memref);
    StringRef reason;
    if (matchPattern(condition, m_Zero())) {
      reason = " is never freed here: its condition is false";
    } else if (isRetained.contains(base) &&
               llvm::all_of(retained, [&](Value other) {
                 return other == base || areDistinct(base, other);
               })) {
      reason = " is never freed here: it is also retained";
      for (auto [other, owned] : llvm::zip(retained, rest.owned))
        if (other == base)
          owned.push_back(condition);
    } else {
      auto [entry, isNew] =
          rest.entries.try_emplace(base, Remainder::Entry{memref});
      if (!llvm::is_contained(entry->second.conditions, condition))
        entry->second.conditions.push_back(condition);
      if (!isNew)
        reason = " is listed twice";
    }
    if (rest.reason.empty() && !reason.empty())
      rest.reason = context.quote(memref) + reason.str();
  }
  return rest;
}

static ValueRef insertOr(Rewrite &rewrite, Place place, ValueRef first,
                         ArrayRef<Value> others) {
  for (Value other : others)
    first = rewrite.insert(
        place, {first, other},
        [](OpBuilder &builder, Location loc, ValueRange operands) {
          return arith::OrIOp::create(builder, loc, operands[0], operands[1]);
        },
        "either");
  return first;
}

static void removeOp(Rewrite &rewrite, DeallocOp op, const Remainder &rest) {
  Place place = Place::before(op);
  std::optional<ValueRef> no;
  for (auto [result, owned] : llvm::zip(op->getResults(), rest.owned)) {
    if (result.use_empty())
      continue;
    if (owned.empty() && !no)
      no = rewrite.insert(
          place, {},
          [](OpBuilder &builder, Location loc, ValueRange) {
            return arith::ConstantOp::create(builder, loc,
                                             builder.getBoolAttr(false));
          },
          "false");
    rewrite.replaceUses(result, owned.empty()
                                    ? *no
                                    : insertOr(rewrite, place, owned.front(),
                                               ArrayRef(owned).drop_front()));
  }
  rewrite.erase(op);
}

static void removeEntries(Rewrite &rewrite, DeallocOp op,
                          const Remainder &rest) {
  SmallVector<ValueRef> operands;
  for (const auto &[base, entry] : rest.entries)
    operands.push_back(entry.memref);
  for (const auto &[base, entry] : rest.entries)
    operands.push_back(insertOr(rewrite, Place::before(op),
                                entry.conditions.front(),
                                ArrayRef(entry.conditions).drop_front()));
  for (Value retained : op.getRetained())
    operands.push_back(retained);
  rewrite.replace(op, operands,
                  [count = rest.entries.size(),
                   attributes = op->getDiscardableAttrDictionary()](
                      OpBuilder &builder, Location loc, ValueRange values) {
                    auto built = DeallocOp::create(
                        builder, loc, values.take_front(count),
                        values.slice(count, count),
                        values.drop_front(2 * count));
                    built->setDiscardableAttrs(attributes);
                    return built;
                  });
  for (auto [result, owned] : llvm::zip(op->getResults(), rest.owned))
    if (!owned.empty() && !result.use_empty())
      rewrite.replaceUses(result,
                          insertOr(rewrite, Place::after(op), result, owned));
}

static void reportDeallocsOfClones(RuleContext &context) {
  for (const auto &[trace, merge, fix] : context.getAnalysis<CloneMerges>()) {
    Operation *clone = merge.copies.front();
    for (Operation *dealloc : merge.dropped) {
      Report &report =
          context.report(kRedundantDealloc, dealloc,
                         "dealloc of " + context.quote(dealloc->getOperand(0)) +
                             " is needed only because of a redundant clone");
      report.note(clone, context.quote(clone->getResult(0)) + " is the clone");
      report.unnecessary = report.isSecondary = true;
      report.fix = fix;
    }
  }
}

static void check(RuleContext &context) {
  reportDeallocsOfClones(context);
  context.walk([&](DeallocOp op) {
    Remainder rest = simplify(context, op);
    bool isIdle = rest.entries.empty();
    if (rest.reason.empty() && !isIdle)
      return;
    Fix fix{isIdle ? "remove the dealloc"
                   : "remove the entries that do nothing",
            /*keepsBehavior=*/true};
    (isIdle ? removeOp : removeEntries)(fix.rewrite, op, rest);
    Report &report = context.report(
        kRedundantDealloc, op,
        rest.reason.empty() ? "this dealloc lists no buffer" : rest.reason);
    report.unnecessary = isIdle;
    report.fix = std::make_shared<Fix>(std::move(fix));
  });
}

const Rule bufferlens::kRedundantDealloc = {
    .name = "redundant-dealloc",
    .category = Category::Waste,
    .summary = "A dealloc goes away with a redundant clone, or has entries "
               "that free nothing.",
    .explanation = R"(
When a clone is redundant, one of the two buffers' deallocs is too. It is
reported with the clone and shares its fix.

A `bufferization.dealloc` compares its entries at run time, so each idle one
costs code and hides aliases. The rule reports one without entries, and entries
whose condition is false, that repeat an earlier one, or that are also
retained. A retained entry stays if it may alias another retained value, whose
result it would then decide.

The fix removes the entries or the op, and computes the results
from their conditions.
)",
    .example = R"(
func.func @keep(%m: memref<4xf32>, %owned: i1) -> i1 {
  %still = bufferization.dealloc (%m : memref<4xf32>) if (%owned) retain (%m : memref<4xf32>)
  return %still : i1
}
)",
    .check = check,
};
