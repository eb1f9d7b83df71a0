// The entry point: starts the server and registers each feature.
import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { registerBytecode } from "./bytecode";
import { registerCoexistence } from "./coexistence";
import { registerExplain } from "./explain";
import { registerMemoryView } from "./memoryView";
import { registerPreviews } from "./preview/commands";
import { Server } from "./server";
import { registerStatus } from "./status";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context.extensionUri);
  context.subscriptions.push(
    server,
    registerStatus(server),
    registerExplain(server),
    registerBytecode(server),
    registerPreviews(server, context.workspaceState),
    registerMemoryView(server, context.extensionUri),
    registerCoexistence(context.globalState),
    vscode.commands.registerCommand("bufferlens.fixAll", () =>
      vscode.commands.executeCommand("editor.action.sourceAction", {
        kind: "source.fixAll.bufferlens",
        apply: "first",
      }),
    ),
    vscode.commands.registerCommand("bufferlens.openExample", async () => {
      const content = await readFile(context.asAbsolutePath("dist/example.mlir"), "utf8");
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: "mlir", content }));
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
