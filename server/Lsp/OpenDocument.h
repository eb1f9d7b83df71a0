// A document in the editor: its text, its check, and what was published of it.
#pragma once

#include "Engine/DocumentCheck.h"
#include "Lsp/Protocol.h"

namespace bufferlens {

struct ServerState;

class OpenDocument {
public:
  OpenDocument(ServerState &server, std::string uri, std::string text,
               wire::Version version);
  OpenDocument(const OpenDocument &) = delete;
  ~OpenDocument();

  void change(std::vector<wire::ContentChange> changes,
              wire::Version newVersion);
  void save();
  /// Makes the next check start anew, with the settings read again.
  void invalidate();
  /// Starts the check of the current version, unless it has started.
  const std::shared_ptr<DocumentCheck> &getCheck();
  /// Takes back what was published.
  void clearDiagnostics() const;
  const wire::Version &getVersion() const { return version; }

private:
  void setText(std::string text);
  void replace(Span span, StringRef text);
  void onProgress();
  void publish();
  std::string describeProgress() const;
  void beginProgress();
  void reportProgress();
  void endProgress();

  ServerState &server;
  std::string uri;
  wire::Version version;
  /// Edited in place unless a request still reads it.
  std::shared_ptr<Document> document;
  /// LSP ends a line at a lone CR, so `document` has an LF for each. Only then
  /// is the editor's text kept too, since an edit can put an LF after that CR.
  std::string textWithLoneCr;
  bool isTooLarge = false;
  bool isSaved = false;
  unsigned numSaves = 0;
  std::shared_ptr<UnitCache> cache = std::make_shared<UnitCache>();
  std::shared_ptr<DocumentCheck> check;
  /// Of this version.
  std::optional<std::vector<Finding>> published;
  bool awaitsBuffers = true;
  Handle publishTimer;
  Handle progressTimer;
  /// Empty while there is no progress to show.
  std::string progressToken;
  /// Whether the client has accepted the token.
  bool isProgressShown = false;
  Handle lifetime = std::make_shared<char>();
};

} // namespace bufferlens
