// Follows the editor's settings and folders, and the files that checks read.
#include "Lsp/Binder.h"

using namespace bufferlens;

static constexpr const char *kWatchedFiles[] = {
    "**/.bufferlens.json", "**/*.td", "**/tablegen_compile_commands.yml"};

namespace {
struct ConfigurationParams {
  json settings;
  BUFFERLENS_WIRE(ConfigurationParams, settings)
};

struct FolderChanges {
  std::vector<wire::DocumentId> added;
  std::vector<wire::DocumentId> removed;
  BUFFERLENS_WIRE(FolderChanges, added, removed)
};

struct FoldersParams {
  FolderChanges event;
  BUFFERLENS_WIRE(FoldersParams, event)
};
} // namespace

static void askForSettings(ServerState &server) {
  json items = json::array({{{"section", "bufferlens"}}});
  server.connection.call(
      "workspace/configuration", {{"items", items}},
      [&server](const json &result) {
        json settings = lookUpPath(result, "/0");
        if (settings.empty())
          settings = lookUpPath(server.initializationOptions, "/settings");
        if (std::exchange(server.editorSettings, settings) != settings)
          server.recheckAll();
      });
}

static void watchFiles(ServerState &server) {
  json watchers;
  for (const char *glob : kWatchedFiles)
    watchers.push_back({{"globPattern", glob}});
  json registration = {{"id", "project-files"},
                       {"method", "workspace/didChangeWatchedFiles"},
                       {"registerOptions", {{"watchers", watchers}}}};
  server.connection.call("client/registerCapability",
                         {{"registrations", json::array({registration})}});
}

static void initialized(ServerState &server, const json &) {
  if (server.supports("/workspace/configuration"))
    askForSettings(server);
  if (server.supports("/workspace/didChangeWatchedFiles/dynamicRegistration"))
    watchFiles(server);
}

/// A client either sends the settings, or only says that they have changed.
static void didChangeConfiguration(ServerState &server,
                                   const ConfigurationParams &params) {
  json sent = lookUpPath(params.settings, "/bufferlens");
  if (sent.is_null() && server.supports("/workspace/configuration"))
    askForSettings(server);
  else if (!params.settings.is_null())
    server.editorSettings = std::move(sent);
  server.recheckAll();
}

static void didChangeWatchedFiles(ServerState &server, const json &) {
  server.dialects.dropAll();
  server.recheckAll();
}

static void didChangeFolders(ServerState &server, const FoldersParams &params) {
  for (const wire::DocumentId &folder : params.event.removed)
    server.workspaceFolders.erase(toPath(folder.uri));
  for (const wire::DocumentId &folder : params.event.added)
    server.workspaceFolders.insert(toPath(folder.uri));
  server.recheckAll();
}

void bufferlens::addWorkspace(Binder &binder) {
  binder.onNotification("initialized", initialized);
  binder.onNotification("workspace/didChangeConfiguration",
                        didChangeConfiguration);
  binder.onNotification("workspace/didChangeWatchedFiles",
                        didChangeWatchedFiles);
  binder.onNotification("workspace/didChangeWorkspaceFolders",
                        didChangeFolders);
  binder.announce("workspace",
                  {{"workspaceFolders",
                    {{"supported", true}, {"changeNotifications", true}}}});
}
