#include "Lsp/Request.h"

using namespace bufferlens;

void Request::answer(json result) {
  if (!isAnswered())
    server.connection.reply(std::exchange(id, json()), std::move(result));
}

void Request::fail(ErrorCode code, const Twine &message) {
  if (!isAnswered())
    server.connection.fail(std::exchange(id, json()), code, message.str());
}

wire::WorkspaceEdit Request::toWorkspaceEdit(ArrayRef<TextEdit> given) const {
  TextEdits edits = keepExpectations(getDocument().getText(),
                                     check->getExpectations(), given);
  wire::WorkspaceEdit result;
  if (server.supports("/workspace/workspaceEdit/documentChanges"))
    result.documentChanges.emplace().push_back(
        {{uri, version}, toTextEdits(getDocument(), edits)});
  else
    result.changes.emplace()[uri] = toTextEdits(getDocument(), edits);
  return result;
}

void Request::when(std::function<bool()> isReady, std::function<void()> then) {
  assert(!isWaiting() && "a request waits for one thing at a time");
  condition = std::move(isReady);
  continuation = std::move(then);
  resumeIfReady();
}

void Request::whenReported(SmallVector<unsigned> units, Stage stage,
                           std::function<void()> then) {
  when(
      [this, stage, units = std::move(units)] {
        return llvm::all_of(units, [&](unsigned unit) {
          return stage == Stage::Buffers ? check->isChecked(unit)
                                         : check->isAnalysed(unit);
        });
      },
      std::move(then));
}

void Request::resumeIfReady() {
  if (isAnswered() || !condition || !condition())
    return;
  condition = nullptr;
  std::exchange(continuation, nullptr)();
}

LogicalResult Request::bind(const wire::DocumentId &document) {
  auto found = server.documents.find(document.uri);
  if (found == server.documents.end())
    return failure();
  uri = document.uri;
  version = found->second.getVersion();
  check = found->second.getCheck();
  return success();
}

LogicalResult
Request::bindResolved(const std::optional<wire::ResolveData> &data) {
  if (!data)
    fail(ErrorCode::InvalidParams, "the item has lost its 'data'");
  else if (failed(bind({data->uri})) || version != data->version)
    fail(ErrorCode::ContentModified, "the document has changed");
  return failure(isAnswered());
}
