// The dialect and its passes as plugins, in the form that `mlir-opt` loads.
#include "Pool.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Pool", "1",
          [](mlir::DialectRegistry *into) { pool::registerDialect(*into); }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "PoolPasses", "1", pool::registerPasses};
}
