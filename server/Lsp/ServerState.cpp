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
