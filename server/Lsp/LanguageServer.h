// Dispatches an editor's messages.
#pragma once

#include "Lsp/Binder.h"

namespace bufferlens {

class LanguageServer {
public:
  LanguageServer(WorkerPool &pool, ConnectionOptions options,
                 json flagSettings);

  /// Returns the exit code.
  int run();

private:
  void handle(json message);
  void handleRequest(const std::string &method, json id, const json &params);
  void handleNotification(const std::string &method, const json &params);
  void initialize(Request &request, const json &params);
  void failWaiting(const std::string &uri);
  void startChecks();
  bool isIdle(bool withSlowWork);
  bool mayStop();
  bool mayHandle(const json &message);

  enum class Phase : uint8_t { Starting, Running, ShutDown, Exited };

  Connection connection;
  ServerState server;
  Binder binder{server};
  std::list<std::pair<json, Request>> requests;
  std::deque<json> backlog;
  /// Finishes each message before the next, as lit tests expect.
  bool isSequential;
  Phase phase = Phase::Starting;
  bool wasShutDown = false;
  Handle graceTimer;
  bool isGraceOver = false;
};

} // namespace bufferlens
