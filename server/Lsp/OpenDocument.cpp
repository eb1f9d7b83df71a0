#include "Lsp/OpenDocument.h"

#include "Lsp/ServerState.h"

#include "llvm/Support/FormatVariadic.h"

using namespace bufferlens;
using namespace std::chrono_literals;

/// One-Shot is usually quicker than this, and its findings then do not flicker.
static constexpr Clock::duration kWaitForBufferization = 25ms;
/// While work goes on, what is known is published this often.
static constexpr Clock::duration kPublishInterval = 1s;
static constexpr Clock::duration kProgressInterval = 400ms;
static constexpr Clock::duration kSlowDelay = 500ms;

namespace {
struct PublishParams {
  std::string uri;
  std::optional<wire::Version> version;
  std::vector<wire::Diagnostic> diagnostics;
  BUFFERLENS_WIRE(PublishParams, uri, version, diagnostics)
};

struct Progress {
  std::string kind;
  std::optional<std::string> title;
  std::optional<std::string> message;
  BUFFERLENS_WIRE(Progress, kind, title, message)
};

struct ProgressParams {
  std::string token;
  std::optional<Progress> value;
  BUFFERLENS_WIRE(ProgressParams, token, value)
};
} // namespace

OpenDocument::OpenDocument(ServerState &server, std::string uri,
                           std::string text, wire::Version version)
    : server(server), uri(std::move(uri)) {
  std::vector<wire::ContentChange> changes(1);
  changes.front().text = std::move(text);
  change(std::move(changes), std::move(version));
  isSaved = true;
}

OpenDocument::~OpenDocument() { endProgress(); }

void OpenDocument::invalidate() {
  check.reset();
  published.reset();
  publishTimer.reset();
  awaitsBuffers = true;
}

static size_t findLoneCr(StringRef text, size_t from = 0) {
  size_t at = text.find('\r', from);
  while (text.substr(at).starts_with("\r\n"))
    at = text.find('\r', at + 2);
  return at;
}

void OpenDocument::setText(std::string text) {
  isTooLarge = text.size() > kMaxFileSize;
  if (isTooLarge)
    text = {};
  size_t at = findLoneCr(text);
  textWithLoneCr = at == StringRef::npos ? "" : text;
  for (; at != StringRef::npos; at = findLoneCr(text, at))
    text[at] = '\n';
  document = std::make_shared<Document>(std::move(text));
}

void OpenDocument::replace(Span span, StringRef text) {
  if (!textWithLoneCr.empty() || findLoneCr(text) != StringRef::npos)
    return setText(applyEdits(textWithLoneCr.empty() ? document->getText()
                                                     : textWithLoneCr,
                              TextEdit{span, text.str()}));
  if (document.use_count() > 1)
    document = std::make_shared<Document>(*document);
  document->replace(span, text);
}

void OpenDocument::change(std::vector<wire::ContentChange> changes,
                          wire::Version newVersion) {
  invalidate();
  version = std::move(newVersion);
  isSaved = false;
  for (auto &[range, text] : changes) {
    if (!range)
      setText(std::move(text));
    else if (!isTooLarge)
      replace(toSpan(*document, *range), text);
  }
  if (isTooLarge)
    server.showError(
        llvm::formatv("{0} is not checked: it is larger than {1} GiB", uri,
                      kMaxFileSize >> 30));
}

void OpenDocument::save() {
  isSaved = true;
  ++numSaves;
  if (check && !check->getSettings().get<std::string>("optPath", "").empty())
    invalidate();
}

const std::shared_ptr<DocumentCheck> &OpenDocument::getCheck() {
  if (check)
    return check;
  json overrides = server.editorSettings.is_object() ? server.editorSettings
                                                     : json::object();
  overrides.merge_patch(server.flagSettings);
  std::string path = toPath(uri);
  CheckSetup setup{
      &server.pool,
      loadSettings(path, overrides, server.findWorkspaceFolder(path)), cache};
  // Not every editor tells of changes on disk.
  server.dialects.dropStale();
  setup.catalog = server.dialects.getCatalog(setup.settings);
  setup.isForEditor = true;
  setup.slowDelay = kSlowDelay;
  setup.defersSlowRules = true;
  setup.isSaved = isSaved;
  setup.numSaves = numSaves;
  // What the user touched last goes first.
  setup.priority = ++server.serial;
  for (const std::string &error : setup.settings.errors)
    server.showError(error);

  // A request may keep a check alive after its document has moved on.
  auto self = std::make_shared<std::weak_ptr<DocumentCheck>>();
  check = DocumentCheck::start(
      document, std::move(setup),
      [this, self, isOpen = std::weak_ptr(lifetime), &shared = server] {
        if (!isOpen.expired() && self->lock() == check)
          onProgress();
        shared.onProgress();
      });
  *self = check;
  onProgress();
  return check;
}

void OpenDocument::onProgress() {
  EventLoop &loop = server.pool.getLoop();
  if (check->isComplete()) {
    publish();
    endProgress();
    return;
  }
  bool hasNewBuffers =
      check->getNumUnchecked() == 0 && std::exchange(awaitsBuffers, false);
  if (hasNewBuffers && !check->expectsMoreSoon())
    publish();
  else if (hasNewBuffers)
    publishTimer = loop.after(kWaitForBufferization, [this] { publish(); });
  else if (!publishTimer)
    publishTimer = loop.after(kPublishInterval, [this] { publish(); });
  if (!progressTimer && server.supports("/window/workDoneProgress"))
    progressTimer = loop.after(kProgressInterval, [this] { reportProgress(); });
}

void OpenDocument::publish() {
  publishTimer.reset();
  std::vector<Finding> findings = check->getFindings();
  // Until a check has something to say, the last version's findings stand.
  if (findings == published ||
      (findings.empty() && check->getNumUnchecked() > 0))
    return;
  PublishParams params = {.uri = uri};
  params.version.emplace(version);
  for (const Finding &finding : findings)
    params.diagnostics.push_back(toDiagnostic(*document, uri, finding));
  server.connection.notify("textDocument/publishDiagnostics", params);
  published = std::move(findings);
}

void OpenDocument::clearDiagnostics() const {
  server.connection.notify("textDocument/publishDiagnostics",
                           PublishParams{.uri = uri});
}

std::string OpenDocument::describeProgress() const {
  if (!check)
    return "checking";
  if (size_t unchecked = check->getNumUnchecked())
    return llvm::formatv("checking, {0} of {1} done",
                         check->getNumUnits() - unchecked,
                         check->getNumUnits());
  return llvm::formatv("analysing bufferization, {0} left",
                       check->getNumSlow());
}

void OpenDocument::beginProgress() {
  progressToken = "bufferlens-" + std::to_string(++server.serial);
  server.connection.call(
      "window/workDoneProgress/create", ProgressParams{progressToken},
      [this, token = progressToken,
       isOpen = std::weak_ptr(lifetime)](const json &) {
        if (isOpen.expired() || token != progressToken)
          return;
        isProgressShown = true;
        server.connection.notify(
            "$/progress", ProgressParams{token, Progress{"begin", "Bufferlens",
                                                         describeProgress()}});
      });
}

void OpenDocument::reportProgress() {
  progressTimer = server.pool.getLoop().after(kProgressInterval,
                                              [this] { reportProgress(); });
  if (progressToken.empty())
    beginProgress();
  else if (isProgressShown)
    server.connection.notify(
        "$/progress",
        ProgressParams{progressToken, Progress{.kind = "report",
                                               .message = describeProgress()}});
}

void OpenDocument::endProgress() {
  progressTimer.reset();
  std::string token = std::exchange(progressToken, "");
  if (std::exchange(isProgressShown, false))
    server.connection.notify("$/progress",
                             ProgressParams{token, Progress{.kind = "end"}});
}
