// What all documents and requests of one editor share.
#pragma once

#include "Lsp/Connection.h"
#include "Lsp/OpenDocument.h"

namespace bufferlens {

struct ServerState {
  /// Whether the client set a flag among its capabilities.
  bool supports(const char *path) const {
    return lookUpPath(capabilities, path) == true;
  }
  /// Shows each text once, until settings change.
  void showError(const std::string &message);
  /// The innermost one that holds `path`, or an empty string.
  StringRef findWorkspaceFolder(StringRef path) const;
  /// Checks each document again, with its settings read anew.
  void recheckAll();

  Connection &connection;
  WorkerPool &pool;
  json capabilities;
  json initializationOptions;
  json editorSettings;
  /// These outrank the editor's settings.
  json flagSettings;
  std::set<std::string> workspaceFolders;
  DialectLibrary dialects{pool};
  std::set<std::string> shownErrors;
  /// Counts checks and progress reports.
  int serial = 0;
  /// Called as a check advances, and before a document changes or closes.
  std::function<void()> onProgress;
  std::function<void(const std::string &uri)> onOutdated;
  /// By URI. They come last, since they use the rest as they close.
  std::map<std::string, OpenDocument> documents;
};

} // namespace bufferlens
