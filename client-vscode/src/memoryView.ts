// The panel that shows the memory of the function at the cursor.
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { cursorIn, keepingFocus, type Place, type PlaceArguments, showSource, sourcePlace, targetUri } from "./editors";
import { type Answer, Latest } from "./latest";
import type { MemoryResult } from "./protocol";
import type { Server } from "./server";
import { isSource } from "./uris";
import type { FromView, ToView } from "./webview/messages";

function page(webview: vscode.Webview, folder: vscode.Uri): string {
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset("memory.css")}">
  </head>
  <body>
    <p id="notice" role="status"></p>
    <main id="drawing"></main>
    <script src="${asset("memory.js")}"></script>
  </body>
</html>`;
}

class MemoryView {
  readonly panel: vscode.WebviewPanel;
  private readonly latest: Latest<MemoryResult | null>;
  /** The document that the drawing's lines belong to; `place` may have moved on. */
  private drawn?: vscode.TextDocument;
  private width?: number;

  constructor(
    server: Server,
    folder: vscode.Uri,
    private place: Place,
  ) {
    this.latest = new Latest(
      (token) => {
        const { document, position } = this.place;
        const textDocument = { uri: document.uri.toString() };
        return server.request(
          "bufferlens/memory",
          { textDocument, position, width: this.width, orOnlyFunction: true },
          token,
        );
      },
      (answer) => this.draw(answer),
    );
    this.panel = vscode.window.createWebviewPanel(
      "bufferlens.memory",
      "Memory",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, localResourceRoots: [folder] },
    );
    const subscriptions = vscode.Disposable.from(
      this.latest,
      this.panel.webview.onDidReceiveMessage((message: FromView) => this.receive(message)),
      server.onDidChangeAnswers(() => this.follow(this.place)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.followCursor(editor?.document)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.followCursor(textEditor.document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.place.document) this.followCursor(document);
      }),
    );
    this.panel.onDidDispose(() => subscriptions.dispose());
    this.panel.webview.html = page(this.panel.webview, folder);
  }

  follow(place: Place): void {
    this.place = place;
    // A hidden page is unloaded, and asks again when it comes back.
    if (this.panel.visible) this.latest.soon();
  }

  private followCursor(document: vscode.TextDocument | undefined): void {
    if (document && isSource(document)) this.follow({ document, position: cursorIn(document) });
  }

  private async receive(message: FromView): Promise<void> {
    if (message.kind === "reveal") {
      await this.reveal(message);
    } else {
      this.width = message.width;
      await this.latest.now();
    }
  }

  private async reveal({ line, character }: Position): Promise<void> {
    if (this.drawn) await showSource(this.drawn, line, character);
  }

  private draw({ value, failure }: Answer<MemoryResult | null>): void {
    if (value) {
      this.drawn = this.place.document;
      this.panel.title = `Memory: ${value.function}`;
    }
    const message: ToView = value
      ? { kind: "draw", svg: value.svg, label: `${value.function}: ${value.summary}`, line: this.place.position.line }
      : { kind: "notice", text: failure ?? "Put the cursor in a function to see its memory." };
    void this.panel.webview.postMessage(message);
  }
}

export function registerMemoryView(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  let view: MemoryView | undefined;
  return vscode.Disposable.from(
    { dispose: () => view?.panel.dispose() },
    vscode.commands.registerCommand("bufferlens.showMemory", async (...[uri, context]: PlaceArguments) => {
      const place = await sourcePlace(targetUri(uri), context);
      if (view) {
        const { panel } = view;
        view.follow(place);
        if (!panel.visible) await keepingFocus(() => panel.reveal(undefined, true));
      } else {
        view = new MemoryView(server, vscode.Uri.joinPath(extensionUri, "dist"), place);
        view.panel.onDidDispose(() => (view = undefined));
      }
    }),
  );
}
