// A document in the editor: its text, its check, and what was published of it.
#pragma once

#include "Engine/DocumentCheck.h"
#include "Lsp/Protocol.h"

namespace bufferlens {

/// What all documents and requests of one editor share.
struct Session {
  /// Whether the client set a flag among its capabilities.
  bool supports(const char *path) const {
    return lookUpPath(capabilities, path) == true;
  }
  /// Shows each text once, until settings change.
  void showError(const std::string &message);

  Connection &connection;
  WorkerPool &pool;
  json capabilities;
  json initializationOptions;
  json editorSettings;
  /// These outrank the editor's settings.
  json flagSettings;
  std::set<std::string> shownErrors;
  /// Counts checks and progress reports.
  int serial = 0;
  std::function<void()> onProgress;
};

class OpenDocument {
public:
  OpenDocument(Session &session, std::string uri, std::string text,
               json version);
  OpenDocument(const OpenDocument &) = delete;
  ~OpenDocument();

  /// Takes `contentChanges`. If one is malformed it throws, and none applies.
  void change(json changes, json newVersion);
  /// Makes the next check start anew, with the settings read again.
  void invalidate();
  /// Starts the check of the current version, unless it has started.
  const std::shared_ptr<DocumentCheck> &getCheck();
  const json &getVersion() const { return version; }

private:
  void onProgress();
  void publish();
  void reportProgress();
  void endProgress();

  Session &session;
  std::string uri;
  json version;
  /// Edited in place unless a request still reads it.
  std::shared_ptr<Document> document;
  bool isTooLarge = false;
  std::shared_ptr<UnitCache> cache = std::make_shared<UnitCache>();
  std::shared_ptr<DocumentCheck> check;
  /// Of this version.
  std::optional<std::vector<Finding>> published;
  bool awaitsBuffers = true;
  Handle publishTimer;
  Handle progressTimer;
  json progressToken;
  Handle lifetime = std::make_shared<char>();
};

} // namespace bufferlens
