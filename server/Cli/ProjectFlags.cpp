#include "Cli/ProjectFlags.h"

#include "Dialects/Irdl.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace bufferlens;

static LogicalResult report(llvm::Error error) {
  reportTrouble(llvm::toString(std::move(error)));
  return failure();
}

LogicalResult ProjectFlags::apply(DialectRegistry &registry,
                                  nlohmann::json &overrides) const {
  for (const std::string &path : dialectPlugins) {
    llvm::Expected<DialectPlugin> plugin = DialectPlugin::load(path);
    if (!plugin)
      return report(plugin.takeError());
    plugin->registerDialectRegistryCallbacks(registry);
  }
  for (const std::string &path : passPlugins) {
    llvm::Expected<PassPlugin> plugin = PassPlugin::load(path);
    if (!plugin)
      return report(plugin.takeError());
    plugin->registerPassRegistryCallbacks();
    overrides["passPlugins"].push_back(path);
  }
  for (const std::string &path : irdlFiles) {
    std::optional<std::string> text = readInput(path);
    if (!text)
      return failure();
    if (llvm::Error error = registerIrdlDialects(*text, path, registry))
      return report(std::move(error));
  }
  if (!optPath.empty())
    overrides["optPath"] = optPath.getValue();
  return success();
}
