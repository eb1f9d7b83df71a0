#include "Lsp/LanguageServer.h"

#include "Version.h"

#include "llvm/Support/LSP/Logging.h"

using namespace bufferlens;
using llvm::lsp::Logger;

static constexpr std::chrono::seconds kGraceBeforeStop{1};

LanguageServer::LanguageServer(WorkerPool &pool, ConnectionOptions options,
                               json flagSettings)
    : connection(pool.getLoop(), options,
                 [this](std::vector<json> messages) {
                   llvm::move(messages, std::back_inserter(backlog));
                 }),
      server{.connection = connection,
             .pool = pool,
             .flagSettings = std::move(flagSettings)},
      isSequential(options.isDelimited) {
  server.onOutdated = [this](const std::string &uri) { failWaiting(uri); };
  server.onProgress = [this] {
    for (auto &[id, request] : requests)
      request.resumeIfReady();
  };
}

static std::set<std::string> readWorkspaceFolders(const json &params) {
  std::set<std::string> folders;
  auto add = [&](const json &uri) {
    if (uri.is_string())
      folders.insert(toPath(uri.get<std::string>()));
  };
  for (const json &folder : lookUpPath(params, "/workspaceFolders"))
    add(lookUpPath(folder, "/uri"));
  if (folders.empty())
    add(lookUpPath(params, "/rootUri"));
  return folders;
}

void LanguageServer::initialize(Request &request, const json &params) {
  server.capabilities = lookUpPath(params, "/capabilities");
  server.initializationOptions = lookUpPath(params, "/initializationOptions");
  server.editorSettings = lookUpPath(server.initializationOptions, "/settings");
  server.workspaceFolders = readWorkspaceFolders(params);
#define BUFFERLENS_FEATURES(function) function(binder);
#include "Lsp/Features.def"
  phase = Phase::Running;
  request.answer(
      {{"capabilities", binder.capabilities},
       {"serverInfo", {{"name", "bufferlens"}, {"version", kVersion}}}});
}

void LanguageServer::handleRequest(const std::string &method, json id,
                                   const json &params) {
  Request &request = requests
                         .emplace_back(std::piecewise_construct, std::tuple(id),
                                       std::forward_as_tuple(server, id))
                         .second;
  if (phase == Phase::Starting)
    return method == "initialize"
               ? initialize(request, params)
               : request.fail(ErrorCode::ServerNotInitialized,
                              "the first request must be 'initialize'");
  if (phase != Phase::Running || method == "initialize")
    return request.fail(ErrorCode::InvalidRequest,
                        wasShutDown ? "the server is shut down"
                                    : "the server is initialized already");
  if (method == "shutdown") {
    phase = Phase::ShutDown;
    wasShutDown = true;
    return request.answer(nullptr);
  }
  auto found = binder.requests.find(method);
  if (found == binder.requests.end())
    return request.fail(ErrorCode::MethodNotFound,
                        "no method '" + method + "'");

  try {
    found->second(request, params);
  } catch (const json::exception &error) {
    request.fail(ErrorCode::InvalidParams,
                 StringRef(error.what()).split("] ").second);
  }
}

void LanguageServer::failWaiting(const std::string &uri) {
  for (auto &[id, request] : requests)
    if (request.isWaiting() && request.uri == uri)
      request.fail(ErrorCode::ContentModified, "the document has changed");
  // They would otherwise make the edit copy the text.
  requests.remove_if([](auto &entry) { return entry.second.isAnswered(); });
}

void LanguageServer::handleNotification(const std::string &method,
                                        const json &params) {
  if (method == "exit") {
    phase = Phase::Exited;
  } else if (phase != Phase::Running) {
    return;
  } else if (method == "$/cancelRequest") {
    for (auto &[id, request] : requests)
      if (id == params.at("id"))
        request.fail(ErrorCode::RequestCancelled, "cancelled");
  } else if (auto found = binder.notifications.find(method);
             found != binder.notifications.end()) {
    found->second(server, params);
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
    return connection.receiveAnswer(message);
  bool hasValidId = id.is_string() || id.is_number();
  if (!message["method"].is_string() || message["jsonrpc"] != "2.0" ||
      !(hasValidId || id.is_null()))
    return connection.fail(hasValidId ? id : json(), ErrorCode::InvalidRequest,
                           "the message is not JSON-RPC 2.0");
  std::string method = message["method"];
  if (hasValidId)
    return handleRequest(method, std::move(id), message["params"]);
  try {
    handleNotification(method, message["params"]);
  } catch (const json::exception &error) {
    Logger::error("ignored a malformed {0}: {1}", method, error.what());
  }
}

void LanguageServer::startChecks() {
  for (auto &[uri, document] : server.documents)
    document.getCheck();
}

bool LanguageServer::isIdle(bool withSlowWork) {
  startChecks();
  return llvm::all_of(requests,
                      [](auto &r) { return r.second.isAnswered(); }) &&
         llvm::all_of(server.documents, [&](auto &document) {
           const DocumentCheck &check = *document.second.getCheck();
           return withSlowWork ? check.isComplete()
                               : check.getNumUnchecked() == 0;
         });
}

/// A script may send all its messages at once, and expects every answer.
bool LanguageServer::mayStop() {
  if (!graceTimer)
    graceTimer = server.pool.getLoop().after(kGraceBeforeStop,
                                             [this] { isGraceOver = true; });
  return isGraceOver || isIdle(/*withSlowWork=*/false);
}

bool LanguageServer::mayHandle(const json &message) {
  if (isSequential)
    return isIdle(/*withSlowWork=*/true);
  return lookUpPath(message, "/method") != "shutdown" || mayStop();
}

int LanguageServer::run() {
  server.pool.getLoop().runUntil([&] {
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
