// Gives `mlir-opt --load-pass-plugin` the passes of Bufferlens.
#include "Check/Passes.h"

#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Bufferlens", LLVM_VERSION_STRING,
          bufferlens::registerPasses};
}
