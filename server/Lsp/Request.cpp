#include "Lsp/Request.h"

using namespace bufferlens;

void Request::reply(json result) {
  if (!isAnswered())
    session.connection.reply(std::exchange(id, json()), std::move(result));
}

void Request::fail(ErrorCode code, const Twine &message) {
  if (!isAnswered())
    session.connection.fail(std::exchange(id, json()), code, message.str());
}

json Request::toWorkspaceEdit(ArrayRef<TextEdit> edits) const {
  json result;
  if (!session.supports("/workspace/workspaceEdit/documentChanges")) {
    result["changes"][uri] = toTextEdits(getDocument(), edits);
    return result;
  }
  result["documentChanges"].push_back(
      {{"textDocument", {{"uri", uri}, {"version", version}}},
       {"edits", toTextEdits(getDocument(), edits)}});
  return result;
}

void Request::when(std::function<bool()> isReady, std::function<void()> then) {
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
  guard(std::exchange(continuation, nullptr));
}

void Request::guard(function_ref<void()> step) {
  try {
    step();
  } catch (const json::exception &error) {
    fail(ErrorCode::InvalidParams, StringRef(error.what()).split("] ").second);
  }
}

LogicalResult Features::bindResolved(Request &request) const {
  const json &data = request.params.at("data");
  request.uri = data.at("uri");
  request.version = data.at("version");
  auto document = documents.find(request.uri);
  if (document == documents.end() ||
      document->second.getVersion() != request.version) {
    request.fail(ErrorCode::ContentModified, "the document has changed");
    return failure();
  }
  request.check = document->second.getCheck();
  return success();
}
