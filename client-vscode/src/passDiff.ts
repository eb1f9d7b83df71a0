// Shows what a pass did in a compiler's log: the command of the lens on each dump's banner.
import * as vscode from "vscode";
import { keepingFocus, type PlaceArguments, sourcePlace, targetUri } from "./editors";
import type { Server } from "./server";
import { passScheme } from "./uris";

export function registerPassDiff(server: Server): vscode.Disposable {
  const texts = new Map<string, string>();
  let serial = 0;
  const serve = (side: string, text: string): vscode.Uri => {
    const uri = vscode.Uri.from({ scheme: passScheme, path: `/${side}.mlir`, query: String(++serial) });
    texts.set(uri.toString(), text);
    return uri;
  };
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(passScheme, {
      provideTextDocumentContent: (uri) => texts.get(uri.toString()) ?? "",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => texts.delete(uri.toString())),
    vscode.commands.registerCommand("bufferlens.showPassDiff", async (...[uri, context]: PlaceArguments) => {
      const { document, position } = await sourcePlace(targetUri(uri), context);
      const textDocument = { uri: document.uri.toString() };
      const diff = await server.request("bufferlens/passDiff", { textDocument, position });
      if (!diff) throw new Error("There is no dump of a pass here.");
      await keepingFocus(() =>
        vscode.commands.executeCommand(
          "vscode.diff",
          serve("before", diff.before),
          serve("after", diff.after),
          diff.title,
          { viewColumn: vscode.ViewColumn.Beside, preview: true, preserveFocus: true },
        ),
      );
    }),
  );
}
