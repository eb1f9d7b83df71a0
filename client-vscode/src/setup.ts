// Helps when the server cannot start.
import * as vscode from "vscode";
import type { Server } from "./server";
import { plain } from "./text";

async function pickServer(server: Server): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: "Choose the bufferlens program" })) ?? [];
  if (!file) return;
  const configuration = vscode.workspace.getConfiguration("bufferlens");
  if (configuration.get("serverPath") === file.fsPath) await server.restart();
  const isInWorkspace = configuration.inspect("serverPath")?.workspaceValue !== undefined && vscode.workspace.isTrusted;
  const { Workspace, Global } = vscode.ConfigurationTarget;
  await configuration.update("serverPath", file.fsPath, isInWorkspace ? Workspace : Global);
}

/** Returns what takes the notice down. Only a notification of progress can be taken down, and it has no buttons. */
function showFailure(detail: string): () => void {
  let close!: () => void;
  const closed = new Promise<void>((resolve) => (close = resolve));
  const links = [
    "[Set Path](command:bufferlens.setServerPath)",
    "[How to Install](command:bufferlens.showInstall)",
    "[Retry](command:bufferlens.restart)",
  ];
  const title = `${plain(detail)} ${links.join(" · ")}`;
  void vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (progress) => {
      progress.report({ increment: 100 });
      return closed;
    },
  );
  return close;
}

export function registerSetup(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  let closeNotice: (() => void) | undefined;
  return vscode.Disposable.from(
    { dispose: () => closeNotice?.() },
    server.onDidChangeStatus(({ state, detail }) => {
      closeNotice?.();
      closeNotice = state === "failed" ? showFailure(detail) : undefined;
    }),
    vscode.commands.registerCommand("bufferlens.setServerPath", () => pickServer(server)),
    vscode.commands.registerCommand("bufferlens.showInstall", () =>
      vscode.commands.executeCommand(
        "markdown.showPreview",
        vscode.Uri.joinPath(extensionUri, "walkthrough/server.md"),
      ),
    ),
  );
}
