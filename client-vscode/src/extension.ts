// The entry point: starts the server and registers each feature.
import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { registerBytecode } from "./bytecode";
import { registerCodeActions } from "./codeActions";
import { registerCoexistence } from "./coexistence";
import { registerExplain } from "./explain";
import { registerMemoryView } from "./memoryView";
import { registerPassDiff } from "./passDiff";
import { registerPreviews } from "./preview/commands";
import { Server } from "./server";
import { registerSetup } from "./setup";
import { registerStatus } from "./status";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context.asAbsolutePath("server/bin/bufferlens"));
  context.subscriptions.push(
    server,
    registerStatus(server),
    registerExplain(server),
    registerBytecode(server),
    registerPreviews(server, context.workspaceState),
    registerMemoryView(server, context.extensionUri),
    registerPassDiff(server),
    registerCoexistence(context.globalState),
    registerCodeActions(server),
    registerSetup(server, context.extensionUri),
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
