#include "Lsp/LanguageServer.h"

#include "Version.h"

#include "llvm/Support/LSP/Logging.h"

using namespace bufferlens;
using llvm::lsp::Logger;

static constexpr int kIncrementalSync = 2;
static constexpr std::chrono::seconds kGraceBeforeStop{1};

LanguageServer::LanguageServer(WorkerPool &pool, ConnectionOptions options,
                               json flagSettings)
    : connection(pool.getLoop(), options,
                 [this](std::vector<json> messages) {
                   llvm::move(messages, std::back_inserter(backlog));
                 }),
      session{.connection = connection,
              .pool = pool,
              .flagSettings = std::move(flagSettings)},
      features{.session = session, .documents = documents},
      isSequential(options.isDelimited) {
  session.onProgress = [this] {
    for (auto &[id, request] : requests)
      request.resumeIfReady();
  };
}

void LanguageServer::initialize(Request &request) {
  session.capabilities = lookUpPath(request.params, "/capabilities");
  session.initializationOptions =
      lookUpPath(request.params, "/initializationOptions");
  session.editorSettings =
      lookUpPath(session.initializationOptions, "/settings");
  features.capabilities = {
      {"positionEncoding", "utf-16"},
      {"textDocumentSync",
       {{"openClose", true}, {"change", kIncrementalSync}, {"save", true}}}};
#define BUFFERLENS_FEATURES(function) function(features);
#include "Lsp/Features.def"
  phase = Phase::Running;
  request.reply(
      {{"capabilities", features.capabilities},
       {"serverInfo", {{"name", "bufferlens"}, {"version", kVersion}}}});
}

void LanguageServer::handleRequest(const std::string &method, json id,
                                   json params) {
  Request &request =
      requests
          .emplace_back(std::piecewise_construct, std::tuple(id),
                        std::forward_as_tuple(session, id, std::move(params)))
          .second;
  if (phase == Phase::Starting)
    return method == "initialize"
               ? initialize(request)
               : request.fail(ErrorCode::ServerNotInitialized,
                              "the first request must be 'initialize'");
  if (phase != Phase::Running || method == "initialize")
    return request.fail(ErrorCode::InvalidRequest,
                        wasShutDown ? "the server is shut down"
                                    : "the server is initialized already");
  if (method == "shutdown") {
    phase = Phase::ShutDown;
    wasShutDown = true;
    return request.reply(nullptr);
  }
  auto found = features.methods.find(method);
  if (found == features.methods.end())
    return request.fail(ErrorCode::MethodNotFound,
                        "no method '" + method + "'");

  request.guard([&] {
    if (found->second.needsDocument) {
      request.uri = request.params.at("textDocument").at("uri");
      auto document = documents.find(request.uri);
      if (document == documents.end())
        return request.reply(nullptr);
      request.check = document->second.getCheck();
      request.version = document->second.getVersion();
    }
    found->second.handle(request);
  });
}

void LanguageServer::failWaiting(const std::string &uri) {
  for (auto &[id, request] : requests)
    if (request.isWaiting() && request.uri == uri)
      request.fail(ErrorCode::ContentModified, "the document has changed");
  // They would otherwise make the edit copy the text.
  requests.remove_if([](auto &entry) { return entry.second.isAnswered(); });
}

void LanguageServer::recheckAll() {
  session.shownErrors.clear();
  for (auto &[uri, document] : documents)
    document.invalidate();
  for (const char *feature : {"codeLens", "inlayHint"})
    if (session.supports(
            ("/workspace/" + Twine(feature) + "/refreshSupport").str().c_str()))
      connection.call(("workspace/" + Twine(feature) + "/refresh").str(),
                      nullptr);
}

void LanguageServer::handleNotification(const std::string &method,
                                        json &params) {
  auto getUri = [&] {
    return params.at("textDocument").at("uri").get<std::string>();
  };
  if (method == "exit") {
    phase = Phase::Exited;
  } else if (phase != Phase::Running) {
    return;
  } else if (method == "$/cancelRequest") {
    for (auto &[id, request] : requests)
      if (id == params.at("id"))
        request.fail(ErrorCode::RequestCancelled, "cancelled");
  } else if (method == "textDocument/didOpen") {
    json &opened = params.at("textDocument");
    auto &text = opened.at("text").get_ref<std::string &>();
    documents.erase(getUri());
    documents.try_emplace(getUri(), session, getUri(), std::move(text),
                          opened["version"]);
  } else if (method == "textDocument/didChange") {
    failWaiting(getUri());
    if (auto found = documents.find(getUri()); found != documents.end())
      found->second.change(std::move(params.at("contentChanges")),
                           params["textDocument"]["version"]);
  } else if (method == "textDocument/didClose") {
    failWaiting(getUri());
    if (documents.erase(getUri()))
      connection.notify("textDocument/publishDiagnostics",
                        {{"uri", getUri()}, {"diagnostics", json::array()}});
  } else if (method == "workspace/didChangeConfiguration") {
    session.editorSettings = lookUpPath(params, "/settings/bufferlens");
    recheckAll();
  } else if (method == "workspace/didChangeWatchedFiles") {
    recheckAll();
  }
}

void LanguageServer::handle(json message) {
  if (message.is_discarded())
    return connection.fail(nullptr, ErrorCode::ParseError,
                           "the message is not valid JSON");
  if (!message.is_object())
    return connection.fail(nullptr, ErrorCode::InvalidRequest,
                           "the message is not an object");
  json id = message["id"];
  if (!message.contains("method") &&
      (message.contains("result") || message.contains("error")))
    return;
  bool hasValidId = id.is_string() || id.is_number();
  if (!message["method"].is_string() || message["jsonrpc"] != "2.0" ||
      !(hasValidId || id.is_null()))
    return connection.fail(hasValidId ? id : json(), ErrorCode::InvalidRequest,
                           "the message is not JSON-RPC 2.0");
  std::string method = message["method"];
  if (hasValidId)
    return handleRequest(method, std::move(id), std::move(message["params"]));
  try {
    handleNotification(method, message["params"]);
  } catch (const json::exception &error) {
    Logger::error("ignored a malformed {0}: {1}", method, error.what());
  }
}

void LanguageServer::startChecks() {
  for (auto &[uri, document] : documents)
    document.getCheck();
}

bool LanguageServer::isIdle(bool withSlowWork) {
  startChecks();
  return llvm::all_of(requests,
                      [](auto &r) { return r.second.isAnswered(); }) &&
         llvm::all_of(documents, [&](auto &document) {
           const DocumentCheck &check = *document.second.getCheck();
           return withSlowWork ? check.isComplete()
                               : check.getNumUnchecked() == 0;
         });
}

/// A script may send all its messages at once, and expects every answer.
bool LanguageServer::mayStop() {
  if (!graceTimer)
    graceTimer = session.pool.getLoop().after(kGraceBeforeStop,
                                              [this] { isGraceOver = true; });
  return isGraceOver || isIdle(/*withSlowWork=*/false);
}

bool LanguageServer::mayHandle(const json &message) {
  if (isSequential)
    return isIdle(/*withSlowWork=*/true);
  return lookUpPath(message, "/method") != "shutdown" || mayStop();
}

int LanguageServer::run() {
  session.pool.getLoop().runUntil([&] {
    // All edits that have arrived apply before any of them is checked.
    for (; !backlog.empty() && phase != Phase::Exited &&
           mayHandle(backlog.front());
         backlog.pop_front())
      handle(std::move(backlog.front()));
    requests.remove_if([](auto &entry) { return entry.second.isAnswered(); });
    if (phase == Phase::Exited || connection.isBroken() ||
        (connection.isClosed() && backlog.empty() && mayStop()))
      return true;
    startChecks();
    return false;
  });
  return wasShutDown ? 0 : 1;
}
