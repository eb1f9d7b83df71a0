// A request, from its arrival until it is answered or cancelled.
#pragma once

#include "Lsp/OpenDocument.h"

namespace bufferlens {

/// It owns the work that it starts, so callbacks may refer to it. A handler may
/// let a `json::exception` about its parameters escape.
class Request {
public:
  Request(Session &session, json id, json params)
      : session(session), params(std::move(params)), id(std::move(id)) {}

  /// The first answer counts.
  void reply(json result);
  void fail(ErrorCode code, const Twine &message);
  bool isAnswered() const { return id.is_null(); }

  /// For a request that names an open document: as it stood on arrival.
  const Document &getDocument() const { return check->getDocument(); }
  size_t getOffset() const {
    return toOffset(getDocument(), params.at("position"));
  }
  json toWorkspaceEdit(ArrayRef<TextEdit> edits) const;

  void keep(Handle work) { handles.push_back(std::move(work)); }

  /// If the worker dies, the request is answered with null.
  template <typename Job>
  void run(const Job &job, JobOptions options,
           std::function<void(typename Job::Result)> then) {
    keep(session.pool.submit(
        job, options,
        [this, then = std::move(then)](Outcome<typename Job::Result> outcome) {
          if (outcome.result)
            guard([&] { then(std::move(*outcome.result)); });
          else
            reply(nullptr);
        }));
  }

  /// Goes on, maybe at once, when the progress of `check` makes `condition`
  /// true. If the document changes first, the request fails as outdated.
  void when(std::function<bool()> condition, std::function<void()> then);
  /// The same, once every unit has its findings of `stage`.
  void whenReported(SmallVector<unsigned> units, Stage stage,
                    std::function<void()> then);
  bool isWaiting() const { return condition != nullptr; }
  void resumeIfReady();

  void guard(function_ref<void()> step);

  Session &session;
  const json params;
  std::string uri;
  json version;
  std::shared_ptr<DocumentCheck> check;

private:
  json id;
  std::vector<Handle> handles;
  std::function<bool()> condition;
  std::function<void()> continuation;
};

/// What a group of methods adds to the server.
struct Features {
  using Handler = std::function<void(Request &)>;

  /// Its `textDocument` is open, or else it is answered with null.
  void onDocument(const std::string &method, Handler handler) {
    methods[method] = {std::move(handler), true};
  }
  void on(const std::string &method, Handler handler) {
    methods[method] = {std::move(handler), false};
  }

  /// Binds a request that resolves an item to the version in the item's `data`.
  /// If that version is gone, the request is answered as outdated.
  LogicalResult bindResolved(Request &request) const;

  struct Method {
    Handler handle;
    bool needsDocument = false;
  };
  std::map<std::string, Method> methods;
  json capabilities;
  Session &session;
  std::map<std::string, OpenDocument> &documents;
};

#define BUFFERLENS_FEATURES(function) void function(Features &features);
#include "Lsp/Features.def"

} // namespace bufferlens
