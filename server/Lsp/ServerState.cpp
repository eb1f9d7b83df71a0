#include "Lsp/ServerState.h"

using namespace bufferlens;

static constexpr int kErrorMessageType = 1;

namespace {
struct ShowMessageParams {
  int type = 0;
  std::string message;
  BUFFERLENS_WIRE(ShowMessageParams, type, message)
};
} // namespace

void ServerState::showError(const std::string &message) {
  if (shownErrors.insert(message).second)
    connection.notify("window/showMessage",
                      ShowMessageParams{kErrorMessageType, message});
}

StringRef ServerState::findWorkspaceFolder(StringRef path) const {
  for (StringRef folder : llvm::reverse(workspaceFolders))
    if (path.starts_with((folder.rtrim('/') + "/").str()))
      return folder;
  return "";
}

void ServerState::recheckAll() {
  shownErrors.clear();
  for (auto &[uri, document] : documents)
    document.invalidate();
  for (std::string feature : {"codeLens", "inlayHint"})
    if (supports(("/workspace/" + feature + "/refreshSupport").c_str()))
      connection.call("workspace/" + feature + "/refresh", nullptr);
}
