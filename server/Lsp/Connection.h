// JSON-RPC over stdin and stdout.
#pragma once

#include "Lsp/Wire.h"
#include "Process/EventLoop.h"

namespace bufferlens {

enum class ErrorCode {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803
};

struct ConnectionOptions {
  /// Messages end at `// -----` lines, as in lit tests.
  bool isDelimited = false;
  bool isPretty = false;
};

class Connection {
public:
  /// `onMessages` gets all that have arrived, so that it can skip the versions
  /// that later ones replace. One that is not JSON is a discarded value.
  Connection(EventLoop &loop, ConnectionOptions options,
             std::function<void(std::vector<json>)> onMessages);

  bool isClosed() const { return hasEnded; }
  /// Whether a message could not be written.
  bool isBroken() const;

  void notify(std::string_view method, json params);
  /// `onResult` is not called if the client answers with an error.
  void call(std::string_view method, json params,
            std::function<void(const json &)> onResult = nullptr);
  /// Takes the client's answer to a `call`.
  void receiveAnswer(const json &message);
  void reply(const json &id, json result);
  void fail(const json &id, ErrorCode code, std::string_view message);

private:
  struct Inbox;
  void send(json message) const;

  ConnectionOptions options;
  std::shared_ptr<Inbox> inbox;
  std::shared_ptr<EventLoop::Watch> watch;
  bool hasEnded = false;
  unsigned lastCall = 0;
  std::map<json, std::function<void(const json &)>> awaitedCalls;
};

} // namespace bufferlens
