// Opens .mlirbc files as read-only text that follows the file on disk.
import * as vscode from "vscode";
import { watchFile } from "./projectFiles";
import type { Server } from "./server";
import { commentLines, messageOf } from "./text";
import { bytecodeScheme } from "./uris";

/** Gives the text its language, and keeps the custom editor from claiming it again. */
const suffix = ".mlir";

export function bytecodeFileOf(text: vscode.Uri): vscode.Uri {
  return vscode.Uri.file(text.path.slice(0, -suffix.length));
}

export function registerBytecode(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const watchers = new Map<string, vscode.Disposable>();

  function watch({ uri }: vscode.TextDocument): void {
    if (uri.scheme !== bytecodeScheme) return;
    watchers.set(
      uri.toString(),
      watchFile(bytecodeFileOf(uri), () => changed.fire(uri)),
    );
  }

  return vscode.Disposable.from(
    changed,
    { dispose: () => watchers.forEach((watcher) => void watcher.dispose()) },
    server.onDidChangeStatus(({ state }) => {
      if (state === "running") for (const uri of watchers.keys()) changed.fire(vscode.Uri.parse(uri));
    }),
    vscode.workspace.onDidOpenTextDocument(watch),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      watchers.get(uri.toString())?.dispose();
      watchers.delete(uri.toString());
    }),
    vscode.workspace.registerTextDocumentContentProvider(bytecodeScheme, {
      onDidChange: changed.event,
      async provideTextDocumentContent(uri, token) {
        const params = { uri: bytecodeFileOf(uri).toString() };
        // Given an error, VS Code would keep the old text.
        return server.request("mlir/convertFromBytecode", params, token).then(
          ({ output }) => output,
          (error: unknown) => commentLines(`This file cannot be shown as text.\n${messageOf(error)}`).join(""),
        );
      },
    }),
    // Only a custom editor can claim a binary file. This one hands over to a text editor, and closes.
    vscode.window.registerCustomEditorProvider("bufferlens.bytecode", {
      openCustomDocument: (uri) => ({ uri, dispose: () => {} }),
      async resolveCustomEditor({ uri }, panel) {
        const text = await vscode.workspace.openTextDocument(
          uri.with({ scheme: bytecodeScheme, path: uri.path + suffix }),
        );
        // VS Code is still opening the panel until this call returns.
        setTimeout(() => {
          void vscode.window
            .showTextDocument(text, { viewColumn: panel.viewColumn, preview: false })
            .then(() => panel.dispose());
        });
      },
    } satisfies vscode.CustomReadonlyEditorProvider),
  );
}
