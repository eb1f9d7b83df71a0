#include "Pool.h"

#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Pass/Pass.h"

#include <cstdlib>
#include <unistd.h>

using namespace mlir;

namespace {

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

struct AcquireOp : Op<AcquireOp, OpTrait::OneResult, OpTrait::ZeroOperands,
                      MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AcquireOp)
  using Op::Op;

  static StringRef getOperationName() { return "pool.acquire"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    return parser.parseColonTypeList(state.types);
  }
  void print(OpAsmPrinter &printer) {
    printer << " : " << (*this)->getResult(0).getType();
  }
  void getEffects(Effects &effects) {
    effects.emplace_back(MemoryEffects::Allocate::get(),
                         getOperation()->getOpResult(0));
  }
};

/// An op with one effect on its one operand.
template <typename Self, typename Effect>
struct UnaryOp : Op<Self, OpTrait::ZeroResults, OpTrait::OneOperand,
                    MemoryEffectOpInterface::Trait> {
  using UnaryOp::Op::Op;

  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    OpAsmParser::UnresolvedOperand buffer;
    Type type;
    return failure(parser.parseOperand(buffer) || parser.parseColonType(type) ||
                   parser.resolveOperand(buffer, type, state.operands));
  }
  void print(OpAsmPrinter &printer) {
    printer << ' ' << this->getOperand() << " : "
            << this->getOperand().getType();
  }
  void getEffects(Effects &effects) {
    effects.emplace_back(Effect::get(), &this->getOperation()->getOpOperand(0));
  }
};

struct PeekOp : UnaryOp<PeekOp, MemoryEffects::Read> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PeekOp)
  using UnaryOp::UnaryOp;
  static StringRef getOperationName() { return "pool.peek"; }
};

struct ReleaseOp : UnaryOp<ReleaseOp, MemoryEffects::Free> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReleaseOp)
  using UnaryOp::UnaryOp;
  static StringRef getOperationName() { return "pool.release"; }
};

/// Aborts once all its operands are arguments, so that a fix can crash.
struct FragileOp
    : Op<FragileOp, OpTrait::ZeroResults, OpTrait::VariadicOperands,
         MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FragileOp)
  using Op::Op;

  static StringRef getOperationName() { return "pool.fragile"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  void getEffects(Effects &) {}
  LogicalResult verify() {
    if (llvm::all_of(getOperands(), llvm::IsaPred<BlockArgument>))
      std::abort();
    return success();
  }
};

struct PoolDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PoolDialect)

  explicit PoolDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<PoolDialect>()) {
    addOperations<AcquireOp, FragileOp, PeekOp, ReleaseOp>();
  }
  static StringRef getDialectNamespace() { return "pool"; }
};

struct SmallPass : PassWrapper<SmallPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SmallPass)

  SmallPass(StringRef argument, void (*body)(Operation *))
      : argument(argument), body(body) {}
  StringRef getArgument() const override { return argument; }
  void runOnOperation() override { body(getOperation()); }

  StringRef argument;
  void (*body)(Operation *);
};

} // namespace

void pool::registerDialect(DialectRegistry &registry) {
  registry.insert<PoolDialect>();
}

static void addPass(StringRef argument, void (*body)(Operation *)) {
  registerPass([=] { return std::make_unique<SmallPass>(argument, body); });
}

void pool::registerPasses() {
  addPass("pool-release-first", [](Operation *root) {
    root->walk([](ReleaseOp release) {
      release->moveAfter(release.getOperand().getDefiningOp());
    });
  });
  addPass("pool-crash", [](Operation *) { std::abort(); });
  addPass("pool-start-program", [](Operation *) {
    if (std::system("exit 0") != 0)
      llvm::report_fatal_error("no program started");
  });
  // It reserves the memory and never touches it.
  addPass("pool-hoard", [](Operation *) {
    static std::string hoard;
    hoard.reserve(size_t{5} << 30);
  });
  addPass("pool-hang", [](Operation *) {
    while (true)
      pause();
  });
}
