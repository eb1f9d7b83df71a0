// Bufferlens with one more dialect, as a project would build it.
#include "bufferlens/Main.h"
#include "mlir/IR/Dialect.h"
#include "mlir/InitAllDialects.h"

namespace {
struct GreeterDialect : mlir::Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(GreeterDialect)

  static llvm::StringRef getDialectNamespace() { return "greeter"; }
  explicit GreeterDialect(mlir::MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                mlir::TypeID::get<GreeterDialect>()) {
    allowUnknownOperations();
  }
};
} // namespace

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  registry.insert<GreeterDialect>();
  return bufferlens::bufferlensMain(argc, argv, registry);
}
