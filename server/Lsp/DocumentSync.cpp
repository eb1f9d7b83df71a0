// Follows the editor's documents.
#include "Lsp/Binder.h"

using namespace bufferlens;

static constexpr int kIncrementalSync = 2;

namespace {
struct OpenedDocument {
  std::string uri;
  wire::Version version;
  std::string text;
  BUFFERLENS_WIRE(OpenedDocument, uri, version, text)
};

struct DidOpenParams {
  OpenedDocument textDocument;
  BUFFERLENS_WIRE(DidOpenParams, textDocument)
};

struct DidChangeParams {
  wire::VersionedDocumentId textDocument;
  std::vector<wire::ContentChange> contentChanges;
  BUFFERLENS_WIRE(DidChangeParams, textDocument, contentChanges)
};
} // namespace

static void didOpen(ServerState &server, DidOpenParams params) {
  auto &[uri, version, text] = params.textDocument;
  server.documents.erase(uri);
  server.documents.try_emplace(uri, server, uri, std::move(text), version);
}

static void didChange(ServerState &server, DidChangeParams params) {
  const auto &[uri, version] = params.textDocument;
  server.onOutdated(uri);
  if (auto found = server.documents.find(uri); found != server.documents.end())
    found->second.change(std::move(params.contentChanges), version);
}

static void didSave(ServerState &server, const wire::DocumentParams &params) {
  if (auto found = server.documents.find(params.textDocument.uri);
      found != server.documents.end())
    found->second.save();
}

static void didClose(ServerState &server, const wire::DocumentParams &params) {
  server.onOutdated(params.textDocument.uri);
  if (auto closed = server.documents.extract(params.textDocument.uri))
    closed.mapped().clearDiagnostics();
}

void bufferlens::addDocumentSync(Binder &binder) {
  binder.onNotification("textDocument/didOpen", didOpen);
  binder.onNotification("textDocument/didChange", didChange);
  binder.onNotification("textDocument/didSave", didSave);
  binder.onNotification("textDocument/didClose", didClose);
  binder.announce("positionEncoding", "utf-16");
  binder.announce(
      "textDocumentSync",
      {{"openClose", true}, {"change", kIncrementalSync}, {"save", true}});
}
