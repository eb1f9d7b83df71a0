// A build of Bufferlens with the dialect linked in.
#include "Pool.h"

#include "bufferlens/Main.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<mlir::func::FuncDialect, mlir::memref::MemRefDialect>();
  pool::registerDialect(registry);
  pool::registerPasses();
  return bufferlens::bufferlensMain(argc, argv, registry);
}
