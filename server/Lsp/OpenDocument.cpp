#include "Lsp/OpenDocument.h"

#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;
using namespace std::chrono_literals;

/// One-Shot is usually quicker than this, and its findings then do not flicker.
static constexpr Clock::duration kWaitForBufferization = 25ms;
/// While work goes on, what is known is published this often.
static constexpr Clock::duration kPublishInterval = 1s;
static constexpr Clock::duration kProgressInterval = 400ms;
static constexpr Clock::duration kConstantsDelay = 500ms;
static constexpr int kErrorMessageType = 1;

void Session::showError(const std::string &message) {
  if (shownErrors.insert(message).second)
    connection.notify("window/showMessage",
                      {{"type", kErrorMessageType}, {"message", message}});
}

OpenDocument::OpenDocument(Session &session, std::string uri, std::string text,
                           json version)
    : session(session), uri(std::move(uri)) {
  json changes;
  changes[0]["text"] = std::move(text);
  change(std::move(changes), std::move(version));
}

OpenDocument::~OpenDocument() { endProgress(); }

void OpenDocument::invalidate() {
  check.reset();
  published.reset();
  publishTimer.reset();
  awaitsBuffers = true;
}

void OpenDocument::change(json changes, json newVersion) {
  for (json &next : changes.get_ref<json::array_t &>()) {
    next.at("text").get_ref<std::string &>();
    if (!next["range"].is_null())
      toSpan(*document, next["range"]);
  }
  invalidate();
  version = std::move(newVersion);
  for (json &next : changes) {
    auto &text = next["text"].get_ref<std::string &>();
    if (next["range"].is_null()) {
      isTooLarge = text.size() > kMaxFileSize;
      document = std::make_shared<Document>(isTooLarge ? "" : std::move(text));
    } else if (!isTooLarge) {
      if (document.use_count() > 1)
        document = std::make_shared<Document>(*document);
      document->replace(toSpan(*document, next["range"]), text);
    }
  }
  if (isTooLarge)
    session.showError(
        llvm::formatv("{0} is not checked: it is larger than {1} GiB", uri,
                      kMaxFileSize >> 30));
}

const std::shared_ptr<DocumentCheck> &OpenDocument::getCheck() {
  if (check)
    return check;
  json overrides = session.editorSettings.is_object() ? session.editorSettings
                                                      : json::object();
  overrides.merge_patch(session.flagSettings);
  CheckSetup setup{&session.pool, loadSettings(toPath(uri), overrides), cache};
  setup.constantsDelay = kConstantsDelay;
  // What the user touched last goes first.
  setup.priority = ++session.serial;
  for (const std::string &error : setup.settings.errors)
    session.showError(error);

  // A request may keep a check alive after its document has moved on.
  auto self = std::make_shared<std::weak_ptr<DocumentCheck>>();
  check = DocumentCheck::start(
      document, std::move(setup),
      [this, self, isOpen = std::weak_ptr(lifetime), &shared = session] {
        if (!isOpen.expired() && self->lock() == check)
          onProgress();
        shared.onProgress();
      });
  *self = check;
  onProgress();
  return check;
}

void OpenDocument::onProgress() {
  EventLoop &loop = session.pool.getLoop();
  if (check->isComplete()) {
    publish();
    endProgress();
    return;
  }
  if (check->getNumUnchecked() == 0 && std::exchange(awaitsBuffers, false))
    publishTimer = loop.after(kWaitForBufferization, [this] { publish(); });
  else if (!publishTimer)
    publishTimer = loop.after(kPublishInterval, [this] { publish(); });
  if (!progressTimer && session.supports("/window/workDoneProgress"))
    progressTimer = loop.after(kProgressInterval, [this] { reportProgress(); });
}

void OpenDocument::publish() {
  publishTimer.reset();
  std::vector<Finding> findings = check->getFindings();
  // Until a check has something to say, the last version's findings stand.
  if (findings == published ||
      (findings.empty() && check->getNumUnchecked() > 0))
    return;
  json params = {{"uri", uri}, {"version", version}};
  json &diagnostics = params["diagnostics"] = json::array();
  for (const Finding &finding : findings)
    diagnostics.push_back(toDiagnostic(*document, uri, finding));
  session.connection.notify("textDocument/publishDiagnostics",
                            std::move(params));
  published = std::move(findings);
}

void OpenDocument::reportProgress() {
  progressTimer = session.pool.getLoop().after(kProgressInterval,
                                               [this] { reportProgress(); });
  if (!check)
    return;
  size_t unchecked = check->getNumUnchecked();
  json value = {
      {"kind", "report"},
      {"message", unchecked > 0
                      ? llvm::formatv("checking, {0} of {1} done",
                                      check->getNumUnits() - unchecked,
                                      check->getNumUnits())
                            .str()
                      : llvm::formatv("analysing bufferization, {0} left",
                                      check->getNumSlow())
                            .str()}};
  if (progressToken.is_null()) {
    progressToken = "bufferlens-" + std::to_string(++session.serial);
    session.connection.call("window/workDoneProgress/create",
                            {{"token", progressToken}});
    value.update({{"kind", "begin"}, {"title", "Bufferlens"}});
  }
  session.connection.notify("$/progress",
                            {{"token", progressToken}, {"value", value}});
}

void OpenDocument::endProgress() {
  progressTimer.reset();
  if (!progressToken.is_null())
    session.connection.notify("$/progress",
                              {{"token", std::exchange(progressToken, json())},
                               {"value", {{"kind", "end"}}}});
}
