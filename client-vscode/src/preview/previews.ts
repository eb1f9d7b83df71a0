// The open previews: serves their text, keeps them in step with their sources, and ends them with their tabs.
import * as vscode from "vscode";
import type { Server } from "../server";
import { previewScheme } from "../uris";
import { Preview, sideOf, sides, sourceOf } from "./preview";
import { linesFrom } from "./render";
import { PreviewStatus } from "./status";

export class Previews implements vscode.Disposable {
  private readonly bySource = new Map<string, Preview>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderWidth: "0 0 0 3px",
    borderStyle: "solid",
    borderColor: new vscode.ThemeColor("focusBorder"),
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
  });
  private readonly status = new PreviewStatus();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.highlight,
      this.status,
      this.changed.event(() => this.showStatus()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.showStatus()),
      vscode.window.onDidChangeActiveTextEditor(() => this.showStatus()),
      vscode.workspace.registerTextDocumentContentProvider(previewScheme, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: (uri) => this.provide(uri),
      }),
      server.onDidChangeAnswers(() => this.bySource.forEach((preview) => preview.latest.soon())),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.bySource.get(document.uri.toString())?.follow(contentChanges);
      }),
      vscode.workspace.onDidCloseTextDocument(async ({ uri }) => {
        const preview = this.bySource.get(uri.toString());
        if (preview) await vscode.window.tabGroups.close(preview.tabs());
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => this.dropClosed(closed)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.markLinesFrom(textEditor)),
    );
  }

  /** Takes the URI of a source or of either side of its preview. */
  find(uri: vscode.Uri): Preview | undefined {
    return this.bySource.get(sourceOf(uri).toString());
  }

  ensure(document: vscode.TextDocument): Preview {
    const preview = this.find(document.uri) ?? new Preview(this.server, document, this.changed);
    this.bySource.set(document.uri.toString(), preview);
    this.publishContext();
    return preview;
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.bySource.forEach((preview) => preview.dispose());
  }

  private async provide(uri: vscode.Uri): Promise<string> {
    let preview = this.find(uri);
    if (!preview) {
      // VS Code restored the tab.
      preview = this.ensure(await vscode.workspace.openTextDocument(sourceOf(uri)));
      preview.latest.soon();
    }
    return preview.shown[sideOf(uri)].text;
  }

  private dropClosed(closed: readonly vscode.Tab[]): void {
    for (const { input } of closed) {
      const preview = input instanceof vscode.TabInputTextDiff ? this.find(input.modified) : undefined;
      if (!preview || preview.tabs().length > 0) continue;
      preview.dispose();
      this.bySource.delete(preview.document.uri.toString());
    }
    this.publishContext();
  }

  private showStatus(): void {
    const visible = [...this.bySource.values()].filter((preview) => preview.editors("after").length > 0);
    const active = vscode.window.activeTextEditor && this.find(vscode.window.activeTextEditor.document.uri);
    this.status.show(visible.find((preview) => preview === active) ?? visible[0]);
  }

  private publishContext(): void {
    void vscode.commands.executeCommand("setContext", "bufferlens.hasPreview", this.bySource.size > 0);
  }

  private markLinesFrom({ document, selection }: vscode.TextEditor): void {
    const preview = this.bySource.get(document.uri.toString());
    if (!preview) return;
    for (const side of sides) {
      const lines = linesFrom(preview.shown[side], selection.active.line);
      const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
      for (const editor of preview.editors(side)) {
        editor.setDecorations(this.highlight, ranges);
        if (side === "after" && ranges[0]) editor.revealRange(ranges[0]);
      }
    }
  }
}
