// Says why a code action changes nothing, which VS Code would not.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import { type PlaceArguments, sourcePlace, targetUri } from "./editors";
import { messageOf, plain } from "./text";

const declineCommand = "bufferlens.decline";

/** VS Code also resolves an action that is only pointed at, so the reason waits in a command. */
export const resolveCodeAction: Middleware["resolveCodeAction"] = async (action, token, next) => {
  try {
    return await next(action, token);
  } catch (error) {
    if (error instanceof vscode.CancellationError) throw error;
    const reason = `${action.title}: ${messageOf(error)}`;
    action.command = { title: action.title, command: declineCommand, arguments: [reason] };
    return action;
  }
};

async function fixAll(...[uri]: PlaceArguments): Promise<void> {
  const { document } = await sourcePlace(targetUri(uri));
  const { version } = document;
  const [action] = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    document.uri,
    new vscode.Range(0, 0, 0, 0),
    "source.fixAll.bufferlens",
  );
  if (document.version !== version) throw new Error("The file changed while its fixes were worked out.");
  if (!action?.edit) void vscode.window.showInformationMessage("There is no safe fix to apply in this file.");
  else if (!(await vscode.workspace.applyEdit(action.edit))) throw new Error("This file cannot be edited.");
}

export function registerCodeActions(server: { whenRunning(): Promise<unknown> }): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand("bufferlens.fixAll", async (...place: PlaceArguments) => {
      await server.whenRunning();
      await fixAll(...place);
    }),
    vscode.commands.registerCommand(declineCommand, (reason: string) => {
      void vscode.window.showWarningMessage(plain(reason));
    }),
  );
}
