#include "Dialects/OpKnowledge.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringSet.h"

using namespace bufferlens;

static bool isListed(Operation *op) {
  static const llvm::StringSet<> names = {
#define MODELLED_OP(name) name,
#include "Dialects/ModelledOps.def"
  };
  return names.contains(op->getName().getStringRef());
}

/// An upstream op on scalars, vectors or tensors that touches no memory.
static bool onlyComputes(Operation *op) {
  static constexpr llvm::StringLiteral kDialects[] = {
      "arith", "math", "affine", "vector", "tensor", "index", "complex", "ub"};
  auto isBuffer = llvm::IsaPred<BaseMemRefType>;
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  return llvm::is_contained(kDialects, op->getName().getDialectNamespace()) &&
         (effects ? effects.hasNoEffect()
                  : op->hasTrait<OpTrait::HasRecursiveMemoryEffects>()) &&
         llvm::none_of(op->getOperandTypes(), isBuffer) &&
         llvm::none_of(op->getResultTypes(), isBuffer);
}

bool bufferlens::readsUndeclaredInit(Operation *op) {
  auto map = dyn_cast<linalg::MapOp>(op);
  return map && !map.getMapper().empty() &&
         map.getBody()->getNumArguments() == op->getNumOperands() &&
         !map.getBody()->getArguments().back().use_empty();
}

/// Its indexing maps and its body say all that it does.
static bool isStructured(Operation *op) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  return op->getName().getDialectNamespace() == "linalg" &&
         isa<linalg::LinalgOp>(op) && !(generic && generic.getLibraryCall()) &&
         !readsUndeclaredInit(op);
}

static bool isOfModelledKind(Operation *op) {
  return op->isRegistered() &&
         (isListed(op) || onlyComputes(op) || isStructured(op));
}

/// It may matter to a pass that we do not know. Null if there is none.
static StringAttr findUnknownAttribute(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (attribute.getName() !=
        linalg::LinalgDialect::kMemoizedIndexingMapsAttrName)
      return attribute.getName();
  return nullptr;
}

Knowledge bufferlens::getKnowledge(Operation *op) {
  if (isOfModelledKind(op))
    return findUnknownAttribute(op) ? Knowledge::Declared : Knowledge::Modelled;
  return op->isRegistered() &&
                 (isa<MemoryEffectOpInterface, CallOpInterface>(op) ||
                  op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
             ? Knowledge::Declared
             : Knowledge::Unknown;
}

bool bufferlens::isPureFunctionOfOperands(Operation *op) {
  return op->getNumRegions() == 0 && isModelled(op) &&
         !isa<linalg::IndexOp>(op) && isMemoryEffectFree(op);
}

bool bufferlens::isToken(Type type) {
  return type.getAbstractType().getName().contains("token");
}

bool bufferlens::isAsynchronous(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name.contains("async") || name.contains("dma") ||
         llvm::any_of(op->getOperandTypes(), isToken) ||
         llvm::any_of(op->getResultTypes(), isToken);
}

static std::string quoteCallee(Operation *call) {
  auto callee =
      cast<SymbolRefAttr>(cast<CallOpInterface>(call).getCallableForCallee());
  return "'@" + callee.getLeafReference().str() + "'";
}

std::string Assumption::describe() const {
  std::string name = op ? "'" + op->getName().getStringRef().str() + "'" : "";
  if ((kind == Op || kind == Region) && isOfModelledKind(op))
    return "no pass depends on the attribute '" +
           findUnknownAttribute(op).str() + "' of " + name;
  switch (kind) {
  case Op:
    return name + " does only what it declares";
  case Region:
    return name + " runs the ops in its region in order, on one thread";
  case Declaration:
    return quoteCallee(op) + ", which has no body, keeps no buffer and "
                             "returns only new ones";
  case Callee:
    return quoteCallee(op) +
           ", its attributes and its callees do only what they declare";
  case Threads:
    return "no other iteration of " + name + " uses the same elements";
  case MemorySpace:
    return "nothing else can see the memory space that " + name + " uses";
  case Strides:
    return "the strides of " + name + " are those that its type implies";
  case SharedWithTensor:
    return "no tensor is used while its memory is used as a buffer";
  case ReturnedTensor:
    return quoteCallee(op) + " returns only new tensors";
  case DistinctResults:
    return "no caller writes a tensor that is returned twice";
  case Guard:
    return "the moved ops are safe to run before " + name;
  case TestedText:
    return "the checks of this test do not depend on these lines";
  case None:
    break;
  }
  llvm_unreachable("there is no assumption to describe");
}
