// Watches the folders outside the workspace in which a `.bufferlens.json` can govern an open file. The server
// registers for the files inside the workspace itself.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { FileChangeType, type FileEvent } from "vscode-languageclient/node";
import { isSource } from "./uris";

/** Unlike a glob, it takes any name literally. */
export function watchFile(file: vscode.Uri, onEvent: (event: FileEvent) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), basename(file.path).replaceAll(/[^\w.-]/g, "?")),
  );
  const report = (type: FileChangeType) => (uri: vscode.Uri) => {
    if (uri.path === file.path) onEvent({ uri: uri.toString(), type });
  };
  watcher.onDidCreate(report(FileChangeType.Created));
  watcher.onDidChange(report(FileChangeType.Changed));
  watcher.onDidDelete(report(FileChangeType.Deleted));
  return watcher;
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

export function watchOuterSettings(onEvent: (event: FileEvent) => void): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();

  function watchAbove(document: vscode.TextDocument): void {
    if (document.uri.scheme !== "file" || !isSource(document)) return;
    for (const folder of foldersAbove(document.uri.fsPath)) {
      const file = vscode.Uri.joinPath(vscode.Uri.file(folder), ".bufferlens.json");
      if (!watchers.has(folder) && !vscode.workspace.getWorkspaceFolder(file))
        watchers.set(folder, watchFile(file, onEvent));
    }
  }

  vscode.workspace.textDocuments.forEach(watchAbove);
  return vscode.Disposable.from(
    { dispose: () => watchers.forEach((watcher) => void watcher.dispose()) },
    vscode.workspace.onDidOpenTextDocument(watchAbove),
  );
}
