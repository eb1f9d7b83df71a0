// One source document's preview: what it runs, and the diff that shows the result.
import { basename } from "node:path";
import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import { editorsOf } from "../editors";
import { type Answer, Latest } from "../latest";
import type { PreviewResult, Scope } from "../protocol";
import type { Server } from "../server";
import { previewScheme } from "../uris";
import { shiftOffset } from "./anchor";
import { render, renderMessage, type Side, type Sides } from "./render";

export const sides: Side[] = ["before", "after"];

/** The path holds only a name: LLVM's extension claims any MLIR document whose path is in the workspace. */
export function previewUri(source: vscode.Uri, side: Side): vscode.Uri {
  const path = `/${side}/${basename(source.path, ".mlir")}.mlir`;
  return vscode.Uri.from({ scheme: previewScheme, path, query: source.toString() });
}

export function sideOf(preview: vscode.Uri): Side {
  return preview.path.startsWith("/before/") ? "before" : "after";
}

/** The source of a preview's URI; any other URI is its own source. */
export function sourceOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === previewScheme ? vscode.Uri.parse(uri.query) : uri;
}

export class Preview implements vscode.Disposable {
  pipeline = "canonicalize";
  scope: Scope = "file";
  /** The pass that is shown, or `undefined` for the whole pipeline. */
  step?: number;
  shown: Sides = renderMessage(this.pipeline, "Running…");
  readonly latest: Latest<PreviewResult>;

  private answer?: Answer<PreviewResult>;
  /** Where the function or split is, as an offset in the source. */
  private anchor = 0;
  /** Steps multiply the answer's size, so they are asked for only once the user steps. */
  private wantsSteps = false;

  constructor(
    server: Server,
    readonly document: vscode.TextDocument,
    private readonly changed: vscode.EventEmitter<vscode.Uri>,
  ) {
    this.latest = new Latest(
      (token) => {
        const { line, character } = document.positionAt(this.anchor);
        const params = {
          textDocument: { uri: document.uri.toString() },
          pipeline: this.pipeline,
          scope: this.scope,
          position: { line, character },
          steps: this.wantsSteps,
        };
        const progress = { location: vscode.ProgressLocation.Window, title: "Previewing" };
        const request = server.request("bufferlens/preview", params, token);
        return Promise.resolve(vscode.window.withProgress(progress, () => request));
      },
      (answer) => {
        this.answer = answer;
        this.showStep(this.step);
      },
    );
  }

  get result(): PreviewResult {
    if (!this.answer?.value) throw new Error(this.answer?.failure ?? "The preview is still running.");
    return this.answer.value;
  }

  async run(pipeline: string, scope: Scope, position?: Position): Promise<void> {
    this.pipeline = pipeline;
    this.scope = scope;
    if (position) this.anchor = this.document.offsetAt(new vscode.Position(position.line, position.character));
    this.step = this.answer = undefined;
    this.wantsSteps = false;
    await this.latest.now();
  }

  async withSteps(): Promise<PreviewResult> {
    if (!this.wantsSteps) {
      this.wantsSteps = true;
      await this.latest.now();
    }
    return this.result;
  }

  follow(changes: readonly vscode.TextDocumentContentChangeEvent[]): void {
    this.anchor = shiftOffset(this.anchor, changes);
    this.latest.soon();
  }

  showStep(step: number | undefined): void {
    if (!this.answer) return;
    this.step = step;
    const title = this.scope === "file" ? this.pipeline : `${this.pipeline}, on one ${this.scope}`;
    const { value, failure } = this.answer;
    this.shown = value ? render(title, value, step) : renderMessage(title, `error: ${failure}`);
    for (const side of sides) this.changed.fire(previewUri(this.document.uri, side));
  }

  async reveal(preserveFocus: boolean): Promise<void> {
    const [before, after] = sides.map((side) => previewUri(this.document.uri, side));
    const viewColumn = this.tabs()[0]?.group.viewColumn ?? vscode.ViewColumn.Beside;
    const title = `Preview: ${basename(this.document.uri.path)}`;
    const options: vscode.TextDocumentShowOptions = { viewColumn, preserveFocus, preview: false };
    await vscode.commands.executeCommand("vscode.diff", before, after, title, options);
  }

  editors(side: Side): vscode.TextEditor[] {
    return editorsOf(previewUri(this.document.uri, side));
  }

  tabs(): vscode.Tab[] {
    const after = previewUri(this.document.uri, "after").toString();
    return vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.toString() === after);
  }

  dispose(): void {
    this.latest.dispose();
  }
}
