// Binds LSP methods to handlers with typed parameters and results.
//
//   static void countLines(Request &request, const wire::DocumentParams
//   &params,
//                          Reply<size_t> reply) {
//     reply(request.getDocument().getLines().getNumLines());
//   }
//   ...
//   binder.onDocument("bufferlens/countLines", countLines);
//
// A handler may reply later, from a callback. `request` and `reply` last until
// then, but `params` only until the handler returns.
#pragma once

#include "Lsp/Request.h"

namespace bufferlens {

template <typename Result>
class Reply {
public:
  explicit Reply(Request &request) : request(&request) {}
  void operator()(const Result &result) const { request->answer(json(result)); }

private:
  Request *request;
};

class Binder {
public:
  explicit Binder(const ServerState &server) : server(server) {}

  template <typename Params, typename Result>
  using Handler = void (*)(Request &, const Params &, Reply<Result>);

  template <typename Params, typename Result>
  void on(const std::string &method, Handler<Params, Result> handler) {
    add(method, [handler](Request &request, const json &params) {
      handler(request, params.get<Params>(), Reply<Result>(request));
    });
  }

  /// The request is bound to its `textDocument`. If that is not open, the
  /// answer is null.
  template <typename Params, typename Result>
  void onDocument(const std::string &method, Handler<Params, Result> handler) {
    add(method, [handler](Request &request, const json &params) {
      if (failed(request.bind(params.get<wire::DocumentParams>().textDocument)))
        return request.answer(nullptr);
      handler(request, params.get<Params>(), Reply<Result>(request));
    });
  }

  template <typename Params>
  void onNotification(const std::string &method,
                      void (*handler)(ServerState &, Params)) {
    assert(!notifications.contains(method) && "a method has one handler");
    notifications[method] = [handler](ServerState &server, const json &params) {
      handler(server, params.get<std::remove_cvref_t<Params>>());
    };
  }

  /// Sets one of the server's capabilities.
  void announce(const char *name, json value) {
    capabilities[name] = std::move(value);
  }

  /// It has the client's capabilities by the time that features are added.
  const ServerState &server;

private:
  friend class LanguageServer;
  using RequestHandler = std::function<void(Request &, const json &)>;

  void add(const std::string &method, RequestHandler handler) {
    assert(!requests.contains(method) && "a method has one handler");
    requests[method] = std::move(handler);
  }

  std::map<std::string, RequestHandler> requests;
  std::map<std::string, std::function<void(ServerState &, const json &)>>
      notifications;
  json capabilities;
};

#define BUFFERLENS_FEATURES(function) void function(Binder &binder);
#include "Lsp/Features.def"

} // namespace bufferlens
