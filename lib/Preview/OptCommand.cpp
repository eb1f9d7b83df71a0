#include "Preview/OptCommand.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace bufferlens;

/// Where it is installed, or else where a build has it.
static std::string findOwnPlugin() {
  namespace path = llvm::sys::path;
  std::string program = llvm::sys::fs::getMainExecutable("", nullptr);
  StringRef prefix = path::parent_path(path::parent_path(program));
  std::string name = "BufferlensPlugin.so";
  for (const char *folder : {"/lib/bufferlens/", "/lib64/bufferlens/", "/lib/"})
    if (llvm::sys::fs::exists(prefix + folder + name))
      return (prefix + folder + name).str();
  return name;
}

/// A flag or a preview nests a pass under the op that it runs on, but
/// `--pass-pipeline` does not.
static PassCall nestExplicitly(PassCall call) {
  const PassInfo *pass = PassInfo::lookup(call.name);
  if (!pass)
    return call;
  OpPassManager manager(call.anchors.empty() ? "builtin.module"
                                             : call.anchors.back(),
                        OpPassManager::Nesting::Implicit);
  if (failed(pass->addToPipeline(manager, "",
                                 [](const Twine &) { return failure(); })))
    return call;
  std::string text;
  llvm::raw_string_ostream os(text);
  manager.begin()->printAsTextualPipeline(os);
  if (manager.begin()->getArgument() != call.name)
    call.anchors.push_back(StringRef(text).split('(').first.str());
  return call;
}

std::vector<std::string> OptCommand::getArguments() const {
  std::vector<std::string> arguments;
  bool needsOwnPlugin = llvm::any_of(pipeline, std::mem_fn(&PassCall::isOurs));
  if (needsOwnPlugin)
    arguments.push_back("--load-pass-plugin=" + findOwnPlugin());
  // A plugin's passes get no flags, and flags cannot be mixed with a pipeline.
  if (needsOwnPlugin || hasPassPlugins ||
      llvm::any_of(pipeline,
                   [](const PassCall &call) { return !call.anchors.empty(); }))
    arguments.push_back(
        getPipelineArgument(llvm::map_to_vector(pipeline, nestExplicitly)));
  else
    for (const PassCall &call : pipeline)
      arguments.push_back(call.getArgument());
  if (hasSplits)
    arguments.push_back(PassFlag{"split-input-file", splitMarker}.str());
  if (hasUnknownDialects)
    arguments.emplace_back("--allow-unregistered-dialect");
  return arguments;
}
