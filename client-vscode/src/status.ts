// The status bar item, shown beside MLIR files.
import * as vscode from "vscode";
import type { Server } from "./server";

const icons = { starting: "$(loading~spin)", running: "$(check)", failed: "$(error)" };

export function registerStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Bufferlens";
  item.command = { title: "Show commands", command: "workbench.action.quickOpen", arguments: [">Bufferlens: "] };
  const follow = (editor: vscode.TextEditor | undefined): void => {
    if (editor?.document.languageId === "mlir") item.show();
    else item.hide();
  };
  follow(vscode.window.activeTextEditor);
  return vscode.Disposable.from(
    item,
    vscode.window.onDidChangeActiveTextEditor(follow),
    // Changing a document's language opens it again.
    vscode.workspace.onDidOpenTextDocument(() => follow(vscode.window.activeTextEditor)),
    server.onDidChangeStatus(({ state, detail }) => {
      item.text = `${icons[state]} Bufferlens`;
      item.tooltip = detail;
      item.backgroundColor = state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
      void vscode.commands.executeCommand("setContext", "bufferlens.running", state === "running");
    }),
  );
}
