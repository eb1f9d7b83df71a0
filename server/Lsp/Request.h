// A request, from its arrival until it is answered or cancelled.
#pragma once

#include "Lsp/ServerState.h"

namespace bufferlens {

/// It owns the work that it starts, so callbacks may refer to it.
class Request {
public:
  Request(ServerState &server, json id) : server(server), id(std::move(id)) {}

  /// The first answer counts. Handlers give theirs through a `Reply`.
  void answer(json result);
  void fail(ErrorCode code, const Twine &message);
  bool isAnswered() const { return id.is_null(); }

  /// Ties it to a document as that stands now. Fails if it is not open.
  LogicalResult bind(const wire::DocumentId &document);
  /// Ties it to the version that an item was made for. If that is gone, the
  /// request is answered as outdated.
  LogicalResult bindResolved(const std::optional<wire::ResolveData> &data);

  const Document &getDocument() const {
    assert(check && "the request is bound to no document");
    return check->getDocument();
  }
  size_t getOffset(wire::Position position) const {
    return toOffset(getDocument(), position);
  }
  /// It also keeps each `expected-error @+N` on its op.
  wire::WorkspaceEdit toWorkspaceEdit(ArrayRef<TextEdit> given) const;

  void keep(Handle work) { handles.push_back(std::move(work)); }

  /// If the worker dies, the request is answered with null.
  template <typename Job>
  void run(const Job &job, JobOptions options,
           std::function<void(typename Job::Result)> then) {
    keep(server.pool.submit(
        job, options,
        [this, then = std::move(then)](Outcome<typename Job::Result> outcome) {
          if (outcome.result)
            then(std::move(*outcome.result));
          else
            answer(nullptr);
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

  ServerState &server;
  std::string uri;
  wire::Version version;
  std::shared_ptr<DocumentCheck> check;

private:
  json id;
  std::vector<Handle> handles;
  std::function<bool()> condition;
  std::function<void()> continuation;
};

} // namespace bufferlens
