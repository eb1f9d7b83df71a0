// A cast that only forgets sizes or strides can go if its users do without it:
//
//   %loose = memref.cast %m : memref<4xf32> to memref<?xf32>
//   memref.copy %loose, %out                  =>  memref.copy %m, %out
//
// Such a cast asserts nothing, and gives the same buffer, offset, sizes and
// strides. Each user keeps its result types and still verifies, so it does what
// it did, as long as the source's type is true of it.
#include "Buffers/Views.h"
#include "Rules/Casts/RedundantViews.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Diagnostics.h"

using namespace bufferlens;
using namespace mlir::memref;

static bool verifiesWith(Operation *user, Value from, Value to) {
  ScopedDiagnosticHandler silence(user->getContext(), [](Diagnostic &) {});
  IRMapping mapping;
  mapping.map(from, to);
  OwningOpRef<Operation *> copy(user->clone(mapping));
  return succeeded(user->getName().verifyInvariants(*copy));
}

static bool absorbs(Operation *user, CastOp cast) {
  if (isTagged(user) || isExplainedByRule(user))
    return false;
  if (auto store = dyn_cast<StoreOp>(user))
    return store.getValue() != cast.getResult();
  if (auto store = dyn_cast<affine::AffineStoreOp>(user))
    return store.getValue() != cast.getResult();
  if (isa<LoadOp, affine::AffineLoadOp, AtomicRMWOp, DeallocOp>(user))
    return true;
  // A clone's type says how it lays out its copy, so only sizes may differ.
  if (isa<bufferization::CloneOp>(user))
    return hasIdentityLayout(cast.getType()) &&
           hasIdentityLayout(cast.getSource().getType());
  return isa<CopyOp, DimOp, ExtractStridedMetadataOp, ReinterpretCastOp, ViewOp,
             SubViewOp, CollapseShapeOp, ExpandShapeOp>(user) &&
         verifiesWith(user, cast, cast.getSource());
}

static void checkCast(RuleContext &context, CastOp cast,
                      DenseSet<Operation *> &handled) {
  Value source = cast.getSource();
  SetVector<Operation *> users(llvm::from_range, cast->getUsers());
  if (users.empty() || isTagged(cast) || source == cast.getResult() ||
      !isa<MemRefType>(source.getType()) ||
      !isSafeCast(source.getType(), cast.getType()) ||
      !llvm::all_of(users, [&](Operation *user) {
        return !handled.contains(user) && absorbs(user, cast);
      }))
    return;

  std::string name = context.quote(source);
  Fix fix{"use " + name + " and remove the cast", /*keepsBehavior=*/true};
  fix.assume(findDoubtfulLayout(source));
  for (OpOperand &use : cast->getUses())
    fix.rewrite.setOperand(use, source);
  for (Operation *user : users)
    fix.rewrite.reprint(user);
  fix.rewrite.erase(cast);
  handled.insert(cast);

  Report &report = context.report(kRedundantCast, cast,
                                  "every user of " + context.quote(cast) +
                                      " can take " + name + " as it is");
  report.severity = Severity::Hint;
  report.unnecessary = true;
  report.fix = std::make_shared<Fix>(std::move(fix));
}

void bufferlens::checkAbsorbedCasts(RuleContext &context,
                                    DenseSet<Operation *> &handled) {
  llvm::MapVector<std::pair<Value, Type>, SmallVector<CastOp, 1>> alike;
  context.walk([&](CastOp cast) {
    alike[{cast.getSource(), cast.getType()}].push_back(cast);
  });
  // Repeated casts are left to `duplicate-cast`.
  for (ArrayRef<CastOp> casts : llvm::make_second_range(alike))
    if (casts.size() == 1 && !handled.contains(casts.front()))
      checkCast(context, casts.front(), handled);
}
