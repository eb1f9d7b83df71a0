#include "Parse/Verification.h"

#include "Dialects/MlirVersion.h"
#include "Dialects/OtherReleases.h"
#include "Parse/OpaqueForm.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace bufferlens;

/// An op may report errors in what it holds, one a try; each try walks it all.
static constexpr unsigned kMaxTries = 16;

static bool isOpaque(Operation *op) { return op && !op->isRegistered(); }

static LogicalResult verifyDominance(Operation *function) {
  DominanceInfo dominance(function);
  WalkResult walked = function->walk([&](Operation *op) -> WalkResult {
    if (op == function || !dominance.isReachableFromEntry(op->getBlock()))
      return success();
    for (OpOperand &operand : op->getOpOperands())
      if (!dominance.properlyDominates(operand.get(), op))
        return op->emitError("operand #")
               << operand.getOperandNumber() << " does not dominate this use";
    return success();
  });
  return failure(walked.wasInterrupted());
}

namespace {
class Verifier {
public:
  Verifier(Operation *root, SourceMap &map, const VerificationHooks &hooks)
      : root(root), map(map), hooks(hooks),
        handler(root->getContext(),
                [this](Diagnostic &diagnostic) { record(diagnostic); }) {}

  Verification run();

private:
  struct Failure {
    /// Null if the error is not at an op.
    Operation *op = nullptr;
    std::string message;
    std::vector<Note> notes;
  };

  void record(Diagnostic &diagnostic);
  Operation *findOp(Location location) const;
  void tagLocations();
  void reportRedefinitions(Operation *table);
  LogicalResult verifyAlone(Operation *op);
  void isolate(Operation *op);
  bool mayBeCascade(Operation *op, StringRef message);
  Operation *makeOpaque(Operation *op);

  Operation *root;
  SourceMap &map;
  const VerificationHooks &hooks;
  ScopedDiagnosticHandler handler;
  std::optional<Failure> failure;
  std::optional<SymbolTableCollection> symbols{std::in_place};
  DenseMap<Location, Operation *> opsByLocation;
  DenseSet<StringAttr> opaqueSymbols;
  Verification result;
};
} // namespace

Operation *Verifier::findOp(Location location) const {
  return opsByLocation.lookup(location);
}

void Verifier::record(Diagnostic &diagnostic) {
  if (failure || diagnostic.getSeverity() != DiagnosticSeverity::Error)
    return;
  failure = {findOp(diagnostic.getLocation()), diagnostic.str()};
  for (const Diagnostic &note : diagnostic.getNotes())
    if (Operation *op = findOp(note.getLocation()))
      failure->notes.push_back({map.locate(op).getHead(), note.str()});
}

/// `loc(...)` may point anywhere, so each op gets a location of its own.
void Verifier::tagLocations() {
  root->walk([&](Operation *op) {
    op->setLoc(OpaqueLoc::get(op, op->getContext()));
    opsByLocation[op->getLoc()] = op;
    auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (name && isOpaque(op))
      opaqueSymbols.insert(name);
  });
}

Operation *Verifier::makeOpaque(Operation *op) {
  OpBuilder builder(op);
  OperationState state(op->getLoc(), kOpaqueOpName, op->getOperands(),
                       op->getResultTypes(), {}, op->getSuccessors());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  Operation *opaque = builder.create(state);
  if (auto name =
          op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName())) {
    opaque->setAttr(SymbolTable::getSymbolAttrName(), name);
    opaqueSymbols.insert(name);
    symbols.emplace();
  }
  map.transfer(op, opaque);
  opsByLocation[op->getLoc()] = opaque;
  op->replaceAllUsesWith(opaque);
  op->erase();
  return opaque;
}

bool Verifier::mayBeCascade(Operation *op, StringRef message) {
  if (isOpaque(op))
    return true;

  // A verifier may look at its operands' ops, and at its regions' last ops.
  if (llvm::any_of(
          op->getOperands(),
          [](Value operand) { return isOpaque(operand.getDefiningOp()); }) ||
      (!map.lookUp(op) && isOpaque(op->getPrevNode())))
    return true;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!block.empty() &&
          (isOpaque(&block.back()) || isOpaque(block.back().getPrevNode()) ||
           llvm::any_of(block, [](Operation &inner) {
             return inner.getName().getStringRef() == kOpaqueOpName;
           })))
        return true;

  if (hasWording(message, Wording::AboutEnclosingOps))
    for (Operation *outer = op->getParentOp(); outer;
         outer = outer->getParentOp())
      if (isOpaque(outer))
        return true;

  // An op that is dumped alone has its symbols from another dump, or not at
  // all.
  auto isOutsideDump = [&](SymbolRefAttr reference) {
    Operation *symbol = symbols->lookupNearestSymbolFrom(op, reference);
    return !symbol || !symbol->getParentOp()->getParentOp();
  };
  bool namesUnknownSymbol = false;
  op->getAttrDictionary().walk([&](SymbolRefAttr reference) {
    namesUnknownSymbol |=
        opaqueSymbols.contains(reference.getRootReference()) ||
        opaqueSymbols.contains(reference.getLeafReference()) ||
        (hooks.isFragment && isOutsideDump(reference));
  });

  // Its attributes come before or after the ops that it holds.
  OpSource source = map.locate(op);
  Span head = source.span;
  Span tail = {source.span.end, source.span.end};
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      if (const OpSource *written = map.lookUp(&inner)) {
        head.end =
            std::min(head.end, std::max(written->span.begin, source.name.end));
        tail.begin = std::min(written->span.end, tail.end);
      }
  return namesUnknownSymbol || hooks.mentionsForeign(head) ||
         hooks.mentionsForeign(tail);
}

LogicalResult Verifier::verifyAlone(Operation *op) {
  failure.reset();
  if (failed(verify(op, /*verifyRecursively=*/false)))
    return mlir::failure();
  // Uses of a value are checked against its definition only in a full walk.
  if (isa<FunctionOpInterface>(op) && failed(verifyDominance(op)))
    return mlir::failure();
  auto user = dyn_cast<SymbolUserOpInterface>(op);
  return user ? user.verifySymbolUses(*symbols) : success();
}

void Verifier::isolate(Operation *op) {
  for (unsigned tries = 0; failed(verifyAlone(op)); ++tries) {
    if (op->isRegistered() && hooks.isExplained(op)) {
      ++result.numExplained;
      return;
    }
    Failure found = failure.value_or(Failure{op, "verification failed"});
    Operation *culprit = found.op && op->isAncestor(found.op) ? found.op : op;
    if (!mayBeCascade(culprit, found.message) && map.locate(culprit).name.end)
      result.errors.push_back(
          {.rule = "verifier",
           .span = map.locate(culprit).getHead(),
           .message = found.message,
           .notes = found.notes,
           .excuse = excuseInvalidOp(culprit, found.message)});
    if (culprit != op && !isOpaque(culprit) && tries < kMaxTries) {
      makeOpaque(culprit);
      continue;
    }
    if (op != root && !op->hasTrait<OpTrait::SymbolTable>())
      makeOpaque(op);
    return;
  }
}

/// The verifier finds only the first, and blames the whole table.
void Verifier::reportRedefinitions(Operation *table) {
  DenseMap<StringAttr, Operation *> defined;
  for (Operation &op :
       llvm::make_early_inc_range(table->getRegion(0).getOps())) {
    auto name = op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (!name || defined.try_emplace(name, &op).second)
      continue;
    if (!isOpaque(&op) && !isOpaque(defined[name]))
      result.errors.push_back(
          {"verifier",
           Severity::Error,
           map.locate(&op).getHead(),
           "redefinition of symbol named '" + name.str() + "'",
           {{map.locate(defined[name]).getHead(),
             "it is first defined here"}}});
    op.setAttr(SymbolTable::getSymbolAttrName(),
               StringAttr::get(op.getContext(),
                               name.getValue() + " " +
                                   Twine(map.locate(&op).span.begin)));
  }
}

Verification Verifier::run() {
  if (succeeded(verify(root)))
    return {};
  tagLocations();
  root->walk([&](Operation *op) {
    if (op->hasTrait<OpTrait::SymbolTable>() && op->getNumRegions() == 1)
      reportRedefinitions(op);
  });
  // Inner ops first: an op's verifier may assume that they are valid. Ops that
  // are replaced on the way have been visited already.
  root->walk([&](Operation *op) { isolate(op); });
  return std::move(result);
}

Verification bufferlens::verifyAndIsolate(Operation *root, SourceMap &map,
                                          const VerificationHooks &hooks) {
  return Verifier(root, map, hooks).run();
}
